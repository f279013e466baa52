// Memory runs out in two ways. A limit on addresses refuses a mapping, so one is tried. A lack of
// real memory shows only once pages are filled, and then Linux ends a process, so it is foreseen.
#include "sim/exec/memory/room.h"

#include "base/memory.h"

#include <errno.h>
#include <glib.h>
#include <sys/mman.h>

enum { STEP_BYTES = 4 << 20, MARGIN_BYTES = 40 << 20, SMALLEST_PAGE_BYTES = 4096 };

// Too short a time to fill the margin in.
enum { LOOK_EVERY_US = 5000 };

void room_refuse(Room *room, int error)
{
    room->credit = 0;
    if (!room->error)
        room->error = error;
}

static bool can_map(uint64_t bytes)
{
    void *trial = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return trial != MAP_FAILED && munmap(trial, bytes) == 0;
}

static bool can_fill(Room *room, uint64_t bytes)
{
    if (g_get_monotonic_time() < room->next_look_us)
        return true;
    const uint64_t left = memory_free_bytes(room->root ? room->root : "/");
    room->next_look_us = left < 2 * bytes ? 0 : g_get_monotonic_time() + LOOK_EVERY_US;
    return left >= bytes;
}

bool room_ask_machine(Room *room, uint64_t bytes)
{
    const uint64_t margin = STEP_BYTES + MARGIN_BYTES + 2 * room->largest_table;
    if (!room->error && can_map(bytes + margin) && can_fill(room, margin))
        room->credit = STEP_BYTES;
    else
        room_refuse(room, ENOMEM);
    return !room->error;
}

bool room_fill(Room *room, volatile uint8_t *bytes, uint64_t size)
{
    if (size < STEP_BYTES)
        return room_take(room, size);
    for (uint64_t at = 0; at < size && room_take(room, SMALLEST_PAGE_BYTES);
         at += SMALLEST_PAGE_BYTES)
        bytes[at] = 0;
    return !room->error;
}

bool room_take_entry(Room *room, uint64_t entries, uint64_t entry_bytes)
{
    room->largest_table = MAX(room->largest_table, entries * entry_bytes);
    return room_take(room, entry_bytes);
}
