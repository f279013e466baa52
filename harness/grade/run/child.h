// The grader's end of one child process: starts it, asks it things, and sees it out.
#pragma once

#include "build/build.h"
#include "grade/run/child/protocol.h"

typedef enum {
    WAIT_READY,   // a watched descriptor can be read
    WAIT_GONE,    // the child ended, or answered nonsense
    WAIT_SILENT,  // it used up its time, its memory or its disk
    WAIT_STOPPED, // the simulated card ended the run, and has a finding that says why
} WaitStatus;

// How to wait for a child: with a simulated card, its runtime calls must be served meanwhile.
typedef struct {
    WaitStatus (*wait)(void *card, const int *fds, size_t count, Patience *patience);
    void *card;
} Waiter;

typedef struct {
    Process *process;
    int socket_fd;
    uint8_t *window;
    Waiter waiter;
    uint32_t seconds;  // for each request
    WaitStatus status; // of the last request; after any but WAIT_READY, no other is sent
} Child;

// `link_fd` is the simulated card's, which this closes, or -1 for a GPU.
Child *child_start(const Build *build, const Sandbox *sandbox, Caps caps, int link_fd,
                   Waiter waiter, uint32_t seconds, GError **error);

// Gives it its full time again, for the next thing that the grader or the card asks of it.
void child_renew(Child *child);

// Returns false, with `status` set, if there was no reply.
bool child_ask(Child *child, const Request *request, Reply *reply);

// Ends the child and frees `child`. The caller frees the output.
ProcessEnd child_finish(Child *child);
