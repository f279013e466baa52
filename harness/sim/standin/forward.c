// The child's end of the link: sends requests and carries out the card's orders.
#include "sim/standin/forward.h"

#include "sim/card.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

enum { EXIT_NO_CARD = 125 };

// The runtime's functions take no context, so this state has to be the process's.
static pthread_mutex_t link_lock = PTHREAD_MUTEX_INITIALIZER;
static uint32_t thread_count;
static _Thread_local uint32_t thread_number;
static _Thread_local bool is_in_call;

// The program's memory passes through here, so a bad pointer faults between two messages.
static struct {
    uint32_t tag;
    char bytes[LINK_CHUNK_BYTES];
} chunk;

// Before the constructors that register kernels, and those of the program's own objects.
__attribute__((constructor(101))) static void start(void)
{
    workbook_standin_catch_signals();
}

static _Noreturn void lose_card(void)
{
    (void)fputs("This program runs only under the workbook's simulator, which has gone.\n", stderr);
    _exit(EXIT_NO_CARD);
}

static void send_all(const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t sent =
            send(SIM_LINK_FD, (const char *)bytes + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            lose_card();
        done += sent > 0 ? (size_t)sent : 0;
    }
}

// Returns the descriptor that came with the bytes, or -1.
static int receive_all(void *bytes, size_t size)
{
    int fd = -1;
    for (size_t done = 0; done < size;) {
        _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof fd)];
        struct iovec part = {(char *)bytes + done, size - done};
        struct msghdr message = {.msg_iov = &part,
                                 .msg_iovlen = 1,
                                 .msg_control = control,
                                 .msg_controllen = sizeof control};
        const ssize_t received = recvmsg(SIM_LINK_FD, &message, MSG_CMSG_CLOEXEC);
        if (received < 0 && errno == EINTR)
            continue;
        if (received <= 0)
            lose_card();
        const struct cmsghdr *attached = CMSG_FIRSTHDR(&message);
        if (attached)
            memcpy(&fd, CMSG_DATA(attached), sizeof fd);
        done += (size_t)received;
    }
    return fd;
}

static void send_data(const void *bytes, size_t size)
{
    chunk.tag = LINK_TAG_DATA;
    memcpy(chunk.bytes, bytes, size);
    send_all(&chunk, sizeof chunk.tag + size);
}

static void send_request(const char *function, const uint64_t *arguments, const LinkTrace *callers,
                         size_t text_bytes)
{
    if (!thread_number)
        thread_number = ++thread_count;
    LinkRequest request = {
        .callers = *callers, .thread = thread_number, .text_bytes = (uint32_t)text_bytes};
    memcpy(request.function, function, strnlen(function, LINK_NAME_BYTES - 1));
    memcpy(request.arguments, arguments, sizeof request.arguments);

    const uint32_t tag = LINK_TAG_REQUEST;
    char message[sizeof tag + sizeof request];
    memcpy(message, &tag, sizeof tag);
    memcpy(message + sizeof tag, &request, sizeof request);
    send_all(message, sizeof message);
}

// The program must not go on without what it was promised, so it waits here to be ended.
static _Noreturn void report_refusal(int error)
{
    send_request(LINK_REFUSAL_FUNCTION, (const uint64_t[LINK_ARGUMENTS]){WORD(error)},
                 &(LinkTrace){{0}}, 0);
    for (;;)
        receive_all(chunk.bytes, sizeof chunk.bytes);
}

static void map_shared(const LinkOrder *order, int fd)
{
    void *wanted = (void *)order->address;
    if (fd < 0)
        report_refusal(EMFILE);
    if (wanted != mmap(wanted, order->size, PROT_READ | PROT_WRITE,
                       MAP_SHARED | MAP_FIXED_NOREPLACE, fd, order->value))
        report_refusal(errno);
    close(fd);
}

static void map_blank(const LinkOrder *order)
{
    if (mmap((void *)order->address, order->size, PROT_READ | PROT_WRITE,
             MAP_SHARED | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) == MAP_FAILED &&
        errno != EEXIST)
        report_refusal(errno);
}

// Registered memory is the program's own, which it may have unmapped or made read-only.
static void set_access(const LinkOrder *order)
{
    if (mprotect((void *)order->address, order->size, (int)order->value) != 0 &&
        order->address >= LINK_SHARED_FIRST && order->address < LINK_SHARED_END)
        report_refusal(errno);
}

static cudaError_t obey_orders(void)
{
    for (;;) {
        LinkOrder order;
        const int fd = receive_all(&order, sizeof order);
        void *address = (void *)order.address;
        switch ((LinkOrderKind)order.kind) {
        case LINK_RETURN:
            return (cudaError_t)order.value;
        case LINK_READ:
            send_data(address, order.size);
            break;
        case LINK_WRITE:
            receive_all(chunk.bytes, order.size);
            memcpy(address, chunk.bytes, order.size);
            break;
        case LINK_PRINT:
            receive_all(chunk.bytes, order.size);
            (void)fwrite(chunk.bytes, 1, order.size, order.value == 2 ? stderr : stdout);
            (void)fflush(stdout);
            break;
        case LINK_MAP:
            map_shared(&order, fd);
            break;
        case LINK_MAP_BLANK:
            map_blank(&order);
            break;
        case LINK_UNMAP:
            munmap(address, order.size);
            break;
        case LINK_SET_ACCESS:
            set_access(&order);
            break;
        }
    }
}

cudaError_t workbook_standin_forward(const char *function, const uint64_t *arguments,
                                     const LinkTrace *callers)
{
    const int callers_errno = errno;
    LinkTrace present;
    if (!callers)
        workbook_standin_trace(&present);

    pthread_mutex_lock(&link_lock);
    is_in_call = true;
    send_request(function, arguments, callers ? callers : &present, 0);
    const cudaError_t status = obey_orders();
    is_in_call = false;
    pthread_mutex_unlock(&link_lock);
    errno = callers_errno;
    return status;
}

void workbook_standin_register(const char *function, const void *host_address, const char *module,
                               const char *name, bool has_answer)
{
    const size_t module_bytes = strlen(module) + 1;
    const size_t name_bytes = strnlen(name, LINK_CHUNK_BYTES - module_bytes);

    pthread_mutex_lock(&link_lock);
    send_request(function, (const uint64_t[LINK_ARGUMENTS]){WORD(host_address)}, &(LinkTrace){{0}},
                 module_bytes + name_bytes);
    send_all(module, module_bytes);
    send_all(name, name_bytes);
    if (has_answer)
        obey_orders();
    pthread_mutex_unlock(&link_lock);
}

cudaError_t workbook_standin_missing(const char *name, int is_librarys)
{
    const uint64_t arguments[LINK_ARGUMENTS] = {WORD(name), strlen(name), WORD(is_librarys)};
    return workbook_standin_forward(LINK_MISSING_FUNCTION, arguments, NULL);
}

bool workbook_standin_is_in_call(void)
{
    return is_in_call;
}

void workbook_standin_interrupt(const uint64_t *arguments, const LinkTrace *callers)
{
    send_request(LINK_SIGNAL_FUNCTION, arguments, callers, 0);
}
