// Notices that this machine is running out of memory while there is still enough to say so.
//
// GLib ends the process when an allocation fails. So whatever grows with the simulated program is
// counted here first, and every few megabytes the machine is asked for a margin beyond it. The
// margin pays for small allocations that nobody counts, and for the report.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { ROOM_HASH_ENTRY_BYTES = 48 }; // at most, in a GHashTable

// All zeros at first.
typedef struct {
    uint64_t credit;        // what may be taken before the machine is asked again
    uint64_t largest_table; // in bytes
    int64_t next_look_us;
    const char *root; // for memory_free_bytes; NULL means "/"
    // The errno of the first refusal, or 0. After one the simulation cannot be trusted, and stops.
    int error;
} Room;

bool room_ask_machine(Room *room, uint64_t bytes);

// Whether there is room for this many more bytes. If they are few, the caller may ignore the answer
// and use the margin.
static inline bool room_take(Room *room, uint64_t bytes)
{
    if (bytes >= room->credit)
        return room_ask_machine(room, bytes);
    room->credit -= bytes;
    return true;
}

// The same for one more entry of an array or a hash table, which grow by doubling.
bool room_take_entry(Room *room, uint64_t entries, uint64_t entry_bytes);

// Call this before overwriting many bytes, whose pages may not exist yet. It spoils their values.
bool room_fill(Room *room, volatile uint8_t *bytes, uint64_t size);

// Records that the machine has refused something, with this errno.
void room_refuse(Room *room, int error);
