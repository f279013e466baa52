// Memory that costs nothing until it is touched.
#include "sim/exec/memory/pages.h"

#include "base/dense.h"

#include <errno.h>
#include <glib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SMALLEST_MAPPING = 256 << 10, PATTERN_BYTES = 4 << 20 };

// Lays private copies of one filled piece of memory over all the pages.
static bool repeat_pattern(uint8_t *pages, uint64_t size)
{
    const int pattern = memfd_create("pattern", MFD_CLOEXEC);
    if (pattern < 0)
        return false;
    errno = EFBIG; // a short write sets none
    bool is_done = write(pattern, pages, PATTERN_BYTES) == PATTERN_BYTES;
    for (uint64_t at = PATTERN_BYTES; is_done && at < size; at += PATTERN_BYTES)
        is_done = mmap(pages + at, MIN(PATTERN_BYTES, size - at), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, pattern, 0) != MAP_FAILED;
    close(pattern);
    return is_done;
}

uint8_t *exec_pages_create(Room *room, uint64_t size, uint8_t fill)
{
    if (!room_take(room, size))
        return NULL;
    if (size < SMALLEST_MAPPING)
        return memset(g_malloc(MAX(size, 1)), fill, size);
    uint8_t *const pages = mmap(NULL, size, PROT_READ | PROT_WRITE,
                                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED) {
        room_refuse(room, errno);
        return NULL;
    }
    if (fill == 0)
        return pages;
    memset(pages, fill, MIN(size, PATTERN_BYTES));
    if (size <= PATTERN_BYTES || repeat_pattern(pages, size))
        return pages;
    room_refuse(room, errno);
    munmap(pages, size);
    return NULL;
}

uint8_t *exec_pages_create_dense(Room *room, uint64_t size)
{
    uint8_t *const pages = room_take(room, size) ? dense_create(size) : NULL;
    if (!pages)
        room_refuse(room, ENOMEM);
    return pages;
}

void exec_pages_destroy(uint8_t *pages, uint64_t size)
{
    if (size < SMALLEST_MAPPING)
        g_free(pages);
    else if (pages)
        munmap(pages, size);
}
