// Large arrays that are about to be filled from end to end.
#include "base/dense.h"

#include <glib.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { PIECE_BYTES = 4 << 20, MOST_SPARES = 384 };

static GMutex lock;
static uint32_t keepers;
static void *spares[MOST_SPARES];
static size_t spare_count;

static size_t whole_pieces(size_t size)
{
    return (size + PIECE_BYTES - 1) / PIECE_BYTES * PIECE_BYTES;
}

// Returns how many bytes at the start now lie in used pages.
static size_t move_spares(uint8_t *bytes, size_t size)
{
    g_autoptr(GMutexLocker) held G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    size_t moved = 0;
    while (moved < size && spare_count > 0 &&
           mremap(spares[spare_count - 1], PIECE_BYTES, PIECE_BYTES, MREMAP_MAYMOVE | MREMAP_FIXED,
                  bytes + moved) != MAP_FAILED) {
        spare_count--;
        moved += PIECE_BYTES;
    }
    return moved;
}

void *dense_create(size_t size)
{
    if (size < PIECE_BYTES)
        return calloc(MAX(size, 1), 1);
    uint8_t *bytes = mmap(NULL, whole_pieces(size), PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return bytes != MAP_FAILED ? memset(bytes, 0, move_spares(bytes, size)) : NULL;
}

void dense_destroy(void *bytes, size_t size)
{
    if (size < PIECE_BYTES || bytes == NULL) {
        free(bytes);
        return;
    }
    g_autoptr(GMutexLocker) held G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    size_t kept = 0;
    for (; kept < size && keepers > 0 && spare_count < MOST_SPARES; kept += PIECE_BYTES)
        spares[spare_count++] = (uint8_t *)bytes + kept;
    if (kept < size)
        munmap((uint8_t *)bytes + kept, whole_pieces(size) - kept);
}

void dense_begin_keeping(void)
{
    g_autoptr(GMutexLocker) held G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    keepers++;
}

void dense_end_keeping(void)
{
    g_autoptr(GMutexLocker) held G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    keepers--;
    while (keepers == 0 && spare_count > 0)
        munmap(spares[--spare_count], PIECE_BYTES);
}
