// The card's allocations, and how much of its memory they take.
#pragma once

#include "sim/card/memory/allocation.h"
#include "sim/check/watch.h"

// All zeros at first, but for what it and its mappings borrow.
typedef struct Allocations {
    const SimCardOptions *options;
    Checks *checks;
    ExecMemory *memory;
    Link *link;
    Mappings mappings;
    uint64_t bytes_in_use;
} Allocations;

// NULL if the card is full, or the machine is. `address` is for registered memory only.
Allocation *allocation_create(Allocations *all, Place place, Owner owner, uint64_t address,
                              uint64_t size);
void allocation_free(Allocation *allocation, SimLocation where);
Allocation *allocation_of(Allocations *all, ExecRegion *region);
Allocation *allocation_at(Allocations *all, uint64_t address); // NULL if none holds it
// The region that an address which none holds was derived from, if it is not a host address.
ExecRegion *allocation_near(Allocations *all, uint64_t address);
void allocations_report_leaks(Allocations *all, bool is_graded);
void allocations_free_childs(Allocations *all, SimLocation where);
