// The grader's end of one child process.
#include "grade/run/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

static WaitStatus wait_plainly(G_GNUC_UNUSED void *card, const int *fds, size_t count,
                               Patience *patience)
{
    struct pollfd watched[2];
    g_assert(count <= G_N_ELEMENTS(watched));
    for (size_t i = 0; i < count; i++)
        watched[i] = (struct pollfd){.fd = fds[i], .events = POLLIN};
    return patience_poll(patience, watched, count, G_MAXINT) >= 0 ? WAIT_READY : WAIT_SILENT;
}

// Sealed, because a child that shrank it would make the grader's next access fault.
static int open_window(uint8_t **window)
{
    const int fd = memfd_create("window", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (fd < 0)
        return -1;
    void *bytes = MAP_FAILED;
    if (ftruncate(fd, CHILD_WINDOW_BYTES) == 0 &&
        fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW) == 0)
        bytes = mmap(NULL, CHILD_WINDOW_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (bytes == MAP_FAILED) {
        close(fd);
        return -1;
    }
    *window = bytes;
    return fd;
}

static void close_if_open(int fd)
{
    if (fd >= 0)
        close(fd);
}

static void free_child(Child *child)
{
    close_if_open(child->socket_fd);
    if (child->window != NULL)
        munmap(child->window, CHILD_WINDOW_BYTES);
    g_free(child);
}

Child *child_start(const Build *build, const Sandbox *sandbox, Caps caps, int link_fd,
                   Waiter waiter, uint32_t seconds, GError **error)
{
    Child *child = g_new(Child, 1);
    *child = (Child){.waiter = waiter.wait != NULL ? waiter : (Waiter){wait_plainly, NULL},
                     .seconds = seconds};
    int sockets[2] = {-1, -1};
    const int window_fd = open_window(&child->window);
    if (window_fd < 0 || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) != 0) {
        g_set_error(error, WORKBOOK_ERROR, 0, "cannot connect to a child: %s", g_strerror(errno));
    } else {
        const int fds[] = {link_fd, sockets[1], window_fd};
        const ProcessSpec spec = {.argv = (const char *[]){build->program, NULL},
                                  .folder = build->scratch->path,
                                  .sandbox = sandbox,
                                  .task = link_fd >= 0 ? TASK_RUN_SIMULATED : TASK_RUN_ON_GPU,
                                  .caps = caps,
                                  .fds = fds,
                                  .fd_count = G_N_ELEMENTS(fds)};
        child->process = process_start(&spec, error);
    }
    child->socket_fd = sockets[0];
    close_if_open(sockets[1]);
    close_if_open(window_fd);
    close_if_open(link_fd);
    if (child->process == NULL)
        g_clear_pointer(&child, free_child);
    return child;
}

void child_renew(Child *child)
{
    patience_renew(process_patience(child->process), (int64_t)child->seconds * 1000);
}

static WaitStatus await_reply(Child *child, Reply *reply)
{
    for (;;) {
        const int fds[] = {child->socket_fd, process_output_fd(child->process)};
        const WaitStatus status = child->waiter.wait(child->waiter.card, fds, fds[1] >= 0 ? 2 : 1,
                                                     process_patience(child->process));
        if (status != WAIT_READY)
            return status;
        process_collect_output(child->process);
        const ssize_t length = recv(child->socket_fd, reply, sizeof *reply, MSG_DONTWAIT);
        if (length >= 0 || (errno != EAGAIN && errno != EINTR))
            return length == (ssize_t)sizeof *reply ? WAIT_READY : WAIT_GONE;
    }
}

static void make_safe(CudaStatus *status)
{
    status->name[sizeof status->name - 1] = '\0';
    g_strcanon(status->name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS " ", '?');
}

bool child_ask(Child *child, const Request *request, Reply *reply)
{
    if (child->status != WAIT_READY)
        return false;
    // A child that has gone is noticed while waiting, after the card has heard its last words.
    send(child->socket_fd, request, sizeof *request, MSG_NOSIGNAL | MSG_DONTWAIT);
    child_renew(child);
    child->status = await_reply(child, reply);
    child_renew(child);
    if (child->status != WAIT_READY)
        return false;
    make_safe(&reply->returned);
    make_safe(&reply->ignored);
    make_safe(&reply->raised);
    return true;
}

ProcessEnd child_finish(Child *child)
{
    // One that is on its way out is given time to get there, for the sake of its exit status.
    enum { GRACE_MS = 2000 };
    const ProcessEnd end =
        process_finish(child->process, child->status == WAIT_GONE ? GRACE_MS : 0);
    free_child(child);
    return end;
}
