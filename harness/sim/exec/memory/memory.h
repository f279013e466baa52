// The card's memory: regions that lie far apart, so that an overrun hits nothing and the nearest
// region is the one that was meant.
#pragma once

#include "sim/exec/memory/room.h"
#include "sim/ptx/kernel.h"

// Addresses that exec_memory_allocate hands out. A Linux process maps nothing here by itself, so a
// host pointer is never among them, and host code that follows one faults at that very address.
#define EXEC_DEVICE_FIRST UINT64_C(0x200000000000)
#define EXEC_DEVICE_END UINT64_C(0x500000000000)

// Each byte has a state. Any but EXEC_BYTE_DEFINED means that its value means nothing; the others
// record where a kernel copied it from. Copy states along with the bytes.
enum { EXEC_BYTE_UNSET = 0, EXEC_BYTE_DEFINED = 0xff };

typedef enum {
    EXEC_REGION_ALLOCATION,     // from exec_memory_allocate or exec_memory_adopt
    EXEC_REGION_VARIABLE,       // __device__, __constant__ or a static __shared__ array
    EXEC_REGION_DYNAMIC_SHARED, // sized by the launch
    EXEC_REGION_HEAP,           // from malloc in a kernel
    EXEC_REGION_STACK,          // a call's local arrays, or a kernel's parameters: only in faults
} ExecRegionKind;

typedef struct {
    PtxSpace space;
    ExecRegionKind kind;
    const char *name; // interned, as the source spells it, or NULL. Its creator may change it.
    uint64_t base;    // a multiple of 256 (unless adopted), so offset / 4 % 32 is a shared bank
    uint64_t size;
    uint8_t *bytes;  // zeros at first. Pages cost nothing until they are touched.
    uint8_t *states; // one for each byte; likewise
    bool is_freed;   // kept only to name a use after free: `bytes` and `states` are NULL
    bool is_adopted;
    bool is_dense;
    bool is_mirror; // its bytes stand for others, so a launch has to fetch them: see ExecLaunch
    Room *room;     // for whatever grows with it
    // The engine never looks at these two. `release`, if set, is called once, when the region is
    // freed or destroyed, and should free what they point to.
    void *owner;   // for whoever allocated the region
    void *checker; // for the checkers
    void (*release)(void *owner, void *checker);
} ExecRegion;

// The global and constant regions. Shared ones belong to a block: see ExecBlock.
typedef struct ExecMemory ExecMemory;

ExecMemory *exec_memory_create(void);
void exec_memory_destroy(ExecMemory *memory);
Room *exec_memory_room(ExecMemory *memory);

// Returns a global region of unset bytes, or NULL if there is no room for that much.
ExecRegion *exec_memory_allocate(ExecMemory *memory, const char *name, uint64_t size);

// The same, for bytes that will nearly all be used.
ExecRegion *exec_memory_allocate_dense(ExecMemory *memory, uint64_t size);

// The same with addresses only: `bytes` and `states` are NULL, so no kernel may run.
ExecRegion *exec_memory_reserve(ExecMemory *memory, uint64_t size);

// The same over bytes that stay the caller's, at an address of the caller's choice: for pinned and
// managed memory. They count as defined, since the host's writes cannot be seen. NULL if the range
// wraps or overlaps a live region. With NULL bytes, it only reserves the addresses.
ExecRegion *exec_memory_adopt(ExecMemory *memory, const char *name, uint64_t base, uint64_t size,
                              uint8_t *bytes);

// The latest thousand freed regions stay behind with `is_freed` set. Do not keep the pointer.
void exec_memory_free(ExecMemory *memory, ExecRegion *region);

// The live region that holds this address, or NULL. An empty region holds its base.
ExecRegion *exec_memory_find(const ExecMemory *memory, uint64_t address);

// The region, live or freed, that a stray address most likely came from. NULL if none is near.
ExecRegion *exec_memory_nearest(const ExecMemory *memory, uint64_t address);

// For walking regions, freed ones too, in order of address, from the first that ends after this
// one. NULL ends the walk.
ExecRegion *exec_memory_first(const ExecMemory *memory, uint64_t address);
ExecRegion *exec_memory_next(const ExecMemory *memory, const ExecRegion *region);
