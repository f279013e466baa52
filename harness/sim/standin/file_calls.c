// Lets a program read and write files straight into and out of pinned memory.
//
// The kernel answers a closed page with EFAULT and no signal, so the card would neither see a race
// nor open a page that was closed only for its neighbour's sake. These touch each page first.

// The inline checking versions of these functions would clash with their definitions.
#undef _FORTIFY_SOURCE
#include "sim/standin/protocol.h"

#include <stdbool.h>
#include <stdio.h>
#include <sys/uio.h>
#include <unistd.h>

enum { SMALLEST_PAGE_BYTES = 4096 };

static void touch(const void *buffer, size_t size, bool writes)
{
    const uintptr_t first = (uintptr_t)buffer;
    if (first < LINK_SHARED_FIRST || first >= LINK_SHARED_END)
        return;
    for (uintptr_t at = first; at - first < size; at = (at | (SMALLEST_PAGE_BYTES - 1)) + 1) {
        volatile char *byte = (volatile char *)at;
        const char value = *byte;
        if (writes)
            *byte = value;
    }
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved
__attribute__((weak)) ssize_t read(int fd, void *buffer, size_t size)
{
    touch(buffer, size, true);
    return readv(fd, &(struct iovec){buffer, size}, 1);
}

__attribute__((weak)) ssize_t write(int fd, const void *buffer, size_t size)
{
    touch(buffer, size, false);
    return writev(fd, &(struct iovec){(void *)buffer, size}, 1);
}

__attribute__((weak)) size_t fread(void *buffer, size_t size, size_t count, FILE *file)
{
    touch(buffer, size * count, true);
    flockfile(file);
    const size_t done = (fread_unlocked)(buffer, size, count, file);
    funlockfile(file);
    return done;
}

__attribute__((weak)) size_t fwrite(const void *buffer, size_t size, size_t count, FILE *file)
{
    touch(buffer, size * count, false);
    flockfile(file);
    const size_t done = (fwrite_unlocked)(buffer, size, count, file);
    funlockfile(file);
    return done;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
