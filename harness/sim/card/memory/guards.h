// Finds races between the host and a stream.
#pragma once

#include "sim/card/memory/use.h"

// All zeros at first, but for the four that it borrows.
typedef struct Guards {
    ExecMemory *memory;
    Link *link;
    Timeline *timeline;
    FindingLog *log;
    GQueue stale; // the Allocations with pages whose access may have to change
    uint64_t last_fault_page;
    uint32_t fault_repeats;
} Guards;

// These three say which pages should be closed. `guards_release` takes a Use.
void guards_hold(Guards *guards, Use *use);
void guards_release(void *data);
void guards_protect_input(Guards *guards, Allocation *allocation);
// Closes in the child the pages that unfinished operations use, and opens the others.
void guards_update(Guards *guards);
// Reports what the host has changed on pages that its faults opened. Comes before any wait.
void guards_check_opened(Guards *guards);
// Opens the pages of these bytes until the next update.
void guards_open(Allocation *allocation, ByteRange bytes);
void guards_forget(Allocation *allocation);
// Returns whether a fault was on a guarded page, so that the child can go on.
bool guards_excuse_fault(Guards *guards, uint64_t address, SimLocation where);
