// The card's end of the socket. It never blocks for longer than the child's patience lasts.
#pragma once

#include "base/patience.h"
#include "sim/standin/protocol.h"

#include <glib.h>
#include <stdbool.h>

typedef enum {
    LINK_OPEN,
    LINK_CLOSED,
    LINK_TIMED_OUT,
    LINK_GARBLED,
    LINK_INTERRUPTED, // a request came in place of data: the child has crashed within a call
} LinkState;

typedef struct {
    int fd;
    LinkState state;
    Patience *patience; // borrowed; NULL for no limit
    GQueue outbox;
    size_t queued_bytes;
    bool has_unheard_orders; // some were given since the last LINK_RETURN
} Link;

void link_init(Link *link);
void link_clear(Link *link);
// Returns the child's end, or -1.
int link_open(Link *link);

// Queues an order, with `order.size` bytes if there are any, and a descriptor that it takes, or -1.
void link_order(Link *link, LinkOrder order, const void *bytes, int fd);
// Queues text for the child's stdout, or with `fd` 2 its stderr.
void link_print(Link *link, int fd, const char *text, size_t length);
// Waits until the outbox is small again.
void link_drain(Link *link);

typedef enum { LINK_HAS_INPUT, LINK_WOKEN, LINK_NO_INPUT } LinkWait;

// Sends what is queued while it waits. After LINK_NO_INPUT, `state` tells why.
LinkWait link_wait(Link *link, const int *watched_fds, size_t watched_count);

// Each returns false, and sets `state`, if it could not get all that it was asked for.
bool link_receive(Link *link, void *bytes, size_t size);
bool link_receive_tag(Link *link, LinkTag expected);
