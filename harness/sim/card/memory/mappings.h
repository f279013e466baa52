// Memory that the card and the child both map: pinned and managed blocks.
#pragma once

#include "sim/card/child/link.h"
#include "sim/exec/memory/memory.h"

// What is left unmapped around pinned and managed blocks.
enum { MAPPING_GAP = 1 << 20 };

typedef struct Slab Slab;

// All zeros at first, but for the two that it borrows.
typedef struct {
    ExecMemory *memory;
    Link *link;
    uint64_t next_address;
    uint32_t slab_count;
    Slab *packing_slab;
} Mappings;

// Whole pages of a file that both processes map.
typedef struct {
    Slab *slab;
    uint64_t address; // in the child
    uint8_t *bytes;
    uint64_t size;
    uint64_t spare; // how many bytes at its end only keep it from its neighbour
} Mapping;

uint64_t page_bytes(void);
// Also orders the child to map it.
bool mapping_create(Mappings *mappings, uint64_t size, Mapping *mapping);
// For a large buffer that is unlikely to be used: the child maps each part as it first touches it,
// and the card maps none. It has no slab and no bytes.
bool mapping_create_blank(Mappings *mappings, uint64_t size, Mapping *mapping);
void mapping_fill_blank(Link *link, const Mapping *mapping, uint64_t address);
void mapping_destroy(Mappings *mappings, const Mapping *mapping);
void mappings_stop_packing(Mappings *mappings);
