// Queues orders for the child, and reads what it sends.
#include "sim/card/child/link.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

enum { OUTBOX_LIMIT_BYTES = 1 << 20 };

typedef struct {
    GByteArray *bytes;
    size_t sent;
    int fd; // travels with the first byte
} Packet;

static void packet_destroy(void *data)
{
    Packet *packet = data;
    if (packet->fd >= 0)
        close(packet->fd);
    g_byte_array_unref(packet->bytes);
    g_free(packet);
}

static void empty_outbox(Link *link)
{
    g_queue_clear_full(&link->outbox, packet_destroy);
    link->queued_bytes = 0;
}

void link_init(Link *link)
{
    *link = (Link){.fd = -1, .outbox = G_QUEUE_INIT};
}

void link_clear(Link *link)
{
    empty_outbox(link);
    if (link->fd >= 0)
        close(link->fd);
}

int link_open(Link *link)
{
    int ends[2];
    if (link->fd >= 0) {
        errno = EISCONN;
        return -1;
    }
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return -1;
    link->fd = ends[0];
    return ends[1];
}

void link_order(Link *link, LinkOrder order, const void *bytes, int fd)
{
    Packet *packet = g_queue_peek_tail(&link->outbox);
    if (!packet || fd >= 0 || packet->bytes->len >= LINK_CHUNK_BYTES) {
        packet = g_new(Packet, 1);
        *packet = (Packet){.bytes = g_byte_array_new(), .fd = fd};
        g_queue_push_tail(&link->outbox, packet);
    }
    const guint size = bytes ? (guint)order.size : 0;
    g_byte_array_append(packet->bytes, (const guint8 *)&order, sizeof order);
    if (size)
        g_byte_array_append(packet->bytes, bytes, size);
    link->queued_bytes += sizeof order + size;
    link->has_unheard_orders = order.kind != LINK_RETURN;
}

static ssize_t send_packet(int socket, const Packet *packet)
{
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof packet->fd)] = {0};
    struct iovec part = {packet->bytes->data + packet->sent, packet->bytes->len - packet->sent};
    struct msghdr message = {.msg_iov = &part, .msg_iovlen = 1};
    if (packet->fd >= 0) {
        message.msg_control = control;
        message.msg_controllen = sizeof control;
        struct cmsghdr *attached = (struct cmsghdr *)control;
        attached->cmsg_len = CMSG_LEN(sizeof packet->fd);
        attached->cmsg_level = SOL_SOCKET;
        attached->cmsg_type = SCM_RIGHTS;
        memcpy(CMSG_DATA(attached), &packet->fd, sizeof packet->fd);
    }
    return sendmsg(socket, &message, MSG_DONTWAIT | MSG_NOSIGNAL);
}

static void send_what_fits(Link *link)
{
    for (Packet *packet; (packet = g_queue_peek_head(&link->outbox));) {
        const ssize_t sent = send_packet(link->fd, packet);
        if (sent < 0) {
            // A child that has died may have said why first, so its input is still to be read.
            if (errno != EAGAIN && errno != EINTR)
                empty_outbox(link);
            return;
        }
        if (packet->fd >= 0)
            close(packet->fd);
        packet->fd = -1;
        packet->sent += (size_t)sent;
        link->queued_bytes -= (size_t)sent;
        if (packet->sent == packet->bytes->len)
            packet_destroy(g_queue_pop_head(&link->outbox));
    }
}

// One round of waiting: LINK_NO_INPUT may only mean that there is room to send more.
static LinkWait wait_once(Link *link, const int *watched_fds, size_t watched_count)
{
    g_autofree struct pollfd *fds = g_new(struct pollfd, watched_count + 1);
    fds[0] = (struct pollfd){link->fd, link->queued_bytes ? POLLIN | POLLOUT : POLLIN, 0};
    for (size_t i = 0; i < watched_count; i++)
        fds[i + 1] = (struct pollfd){watched_fds[i], POLLIN, 0};
    const int ready = patience_poll(link->patience, fds, watched_count + 1, INT32_MAX);
    if (ready < 0)
        link->state = LINK_TIMED_OUT;
    if (ready <= 0)
        return LINK_NO_INPUT;
    // The child's own words come first: it may have reported a crash and then closed everything.
    if (fds[0].revents & ~POLLOUT)
        return LINK_HAS_INPUT;
    for (size_t i = 0; i < watched_count; i++)
        if (fds[i + 1].revents)
            return LINK_WOKEN;
    return LINK_NO_INPUT;
}

LinkWait link_wait(Link *link, const int *watched_fds, size_t watched_count)
{
    LinkWait result = LINK_NO_INPUT;
    while (link->state == LINK_OPEN && result == LINK_NO_INPUT) {
        send_what_fits(link);
        result = wait_once(link, watched_fds, watched_count);
    }
    return result;
}

void link_drain(Link *link)
{
    while (link->state == LINK_OPEN && link->queued_bytes > OUTBOX_LIMIT_BYTES) {
        send_what_fits(link);
        if (link->queued_bytes > OUTBOX_LIMIT_BYTES && wait_once(link, NULL, 0) == LINK_HAS_INPUT &&
            link_receive_tag(link, LINK_TAG_DATA))
            link->state = LINK_GARBLED;
    }
}

bool link_receive(Link *link, void *bytes, size_t size)
{
    for (size_t done = 0; done < size && link->state == LINK_OPEN;) {
        const ssize_t received = recv(link->fd, (char *)bytes + done, size - done, MSG_DONTWAIT);
        if (received > 0)
            done += (size_t)received;
        else if (received < 0 && (errno == EAGAIN || errno == EINTR))
            link_wait(link, NULL, 0);
        else
            link->state = LINK_CLOSED;
    }
    return link->state == LINK_OPEN;
}

bool link_receive_tag(Link *link, LinkTag expected)
{
    uint32_t tag = 0;
    if (link_receive(link, &tag, sizeof tag) && tag != expected)
        link->state = tag == LINK_TAG_REQUEST ? LINK_INTERRUPTED : LINK_GARBLED;
    return link->state == LINK_OPEN;
}

void link_print(Link *link, int fd, const char *text, size_t length)
{
    for (size_t done = 0; done < length; done += LINK_CHUNK_BYTES) {
        const LinkOrder order = {.kind = LINK_PRINT,
                                 .value = (uint32_t)fd,
                                 .size = MIN(length - done, (size_t)LINK_CHUNK_BYTES)};
        link_order(link, order, text + done, -1);
    }
}
