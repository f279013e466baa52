// The card's global and constant regions, in order of address.
#include "sim/exec/memory/memory.h"

#include "base/dense.h"
#include "sim/exec/memory/pages.h"

#include <glib.h>

enum { REMEMBERED_FREES = 1000 };

// A region's record here, and those that its owner and the checkers keep.
enum { RECORD_BYTES = 1024 };

// The device's addresses come in three parts. The first allocations get gaps that no 32-bit index
// can cross; a program that makes many thousands gets narrower ones, and uses the last part again.
#define PART_BYTES ((EXEC_DEVICE_END - EXEC_DEVICE_FIRST) / 3)
#define WIDEST_GAP (UINT64_C(1) << 36)
#define LARGEST_REGION (UINT64_C(1) << 40)

struct ExecMemory {
    GTree *regions; // by the address of their end
    Room room;
    GQueue freed;
    uint64_t cursor; // the end of the latest allocation
};

static void release_contents(ExecRegion *region)
{
    if (region->release)
        region->release(region->owner, region->checker);
    if (region->is_dense)
        dense_destroy(region->bytes, region->size);
    else if (!region->is_adopted)
        exec_pages_destroy(region->bytes, region->size);
    exec_pages_destroy(region->states, region->size);
    region->bytes = region->states = NULL;
    region->owner = region->checker = NULL;
    region->release = NULL;
    region->is_freed = true;
}

static void destroy_region(void *region)
{
    release_contents(region);
    g_free(region);
}

static int compare_addresses(const void *a, const void *b, void *unused)
{
    (void)unused;
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

ExecMemory *exec_memory_create(void)
{
    ExecMemory *const memory = g_new0(ExecMemory, 1);
    memory->regions = g_tree_new_full(compare_addresses, NULL, NULL, destroy_region);
    memory->cursor = EXEC_DEVICE_FIRST;
    return memory;
}

void exec_memory_destroy(ExecMemory *memory)
{
    if (!memory)
        return;
    g_queue_clear(&memory->freed);
    g_tree_unref(memory->regions);
    g_free(memory);
}

Room *exec_memory_room(ExecMemory *memory)
{
    return &memory->room;
}

static uint64_t end_of(const ExecRegion *region)
{
    return region->base + MAX(region->size, 1);
}

static ExecRegion *region_in(GTreeNode *node)
{
    return node ? g_tree_node_value(node) : NULL;
}

ExecRegion *exec_memory_first(const ExecMemory *memory, uint64_t address)
{
    return region_in(g_tree_upper_bound(memory->regions, (void *)address));
}

ExecRegion *exec_memory_next(const ExecMemory *memory, const ExecRegion *region)
{
    return exec_memory_first(memory, end_of(region));
}

// Returns 0 if there is no room.
static uint64_t choose_base(const ExecMemory *memory, uint64_t size)
{
    static const uint64_t gaps[] = {WIDEST_GAP, 1 << 30, 1 << 20};
    bool has_wrapped = false;
    for (uint64_t cursor = memory->cursor;;) {
        const uint64_t gap = gaps[MIN((cursor - EXEC_DEVICE_FIRST) / PART_BYTES, 2)];
        const uint64_t base = (cursor + gap + 0xffff) & ~UINT64_C(0xffff);
        const ExecRegion *const next = exec_memory_first(memory, cursor);
        if (base + size + gap > EXEC_DEVICE_END) {
            if (has_wrapped)
                return 0;
            has_wrapped = true;
            cursor = EXEC_DEVICE_END - PART_BYTES;
        } else if (next && next->base < base + size + gap) {
            cursor = MIN(end_of(next), EXEC_DEVICE_END);
        } else {
            return base;
        }
    }
}

static ExecRegion *insert(ExecMemory *memory, ExecRegion *draft)
{
    if (!room_take(&memory->room, RECORD_BYTES)) {
        release_contents(draft);
        return NULL;
    }
    ExecRegion *const region = g_memdup2(draft, sizeof *draft);
    region->space = PTX_SPACE_GLOBAL;
    region->name = g_intern_string(draft->name);
    region->room = &memory->room;
    g_tree_insert(memory->regions, (void *)end_of(region), region);
    return region;
}

typedef enum { BACKING_NONE, BACKING_SPARSE, BACKING_DENSE } Backing;

static ExecRegion *place(ExecMemory *memory, const char *name, uint64_t size, Backing backing)
{
    const uint64_t base = size <= LARGEST_REGION ? choose_base(memory, size) : 0;
    if (base == 0)
        return NULL;
    ExecRegion draft = {
        .name = name, .base = base, .size = size, .is_dense = backing == BACKING_DENSE};
    if (backing != BACKING_NONE) {
        draft.bytes = draft.is_dense ? exec_pages_create_dense(&memory->room, size)
                                     : exec_pages_create(&memory->room, size, 0);
        draft.states = exec_pages_create(&memory->room, size, EXEC_BYTE_UNSET);
    }
    memory->cursor = end_of(&draft);
    return insert(memory, &draft);
}

ExecRegion *exec_memory_allocate(ExecMemory *memory, const char *name, uint64_t size)
{
    return place(memory, name, size, BACKING_SPARSE);
}

ExecRegion *exec_memory_allocate_dense(ExecMemory *memory, uint64_t size)
{
    return place(memory, NULL, size, BACKING_DENSE);
}

ExecRegion *exec_memory_reserve(ExecMemory *memory, uint64_t size)
{
    return place(memory, NULL, size, BACKING_NONE);
}

ExecRegion *exec_memory_adopt(ExecMemory *memory, const char *name, uint64_t base, uint64_t size,
                              uint8_t *bytes)
{
    ExecRegion draft = {.name = name, .base = base, .size = size, .is_adopted = true};
    if (size > LARGEST_REGION || end_of(&draft) < base)
        return NULL;
    for (ExecRegion *in_the_way;
         (in_the_way = exec_memory_first(memory, base)) && in_the_way->base < end_of(&draft);) {
        if (!in_the_way->is_freed)
            return NULL;
        g_queue_remove(&memory->freed, in_the_way);
        g_tree_remove(memory->regions, (void *)end_of(in_the_way));
    }
    draft.bytes = bytes;
    draft.states = bytes ? exec_pages_create(&memory->room, size, EXEC_BYTE_DEFINED) : NULL;
    return insert(memory, &draft);
}

void exec_memory_free(ExecMemory *memory, ExecRegion *region)
{
    release_contents(region);
    g_queue_push_tail(&memory->freed, region);
    if (memory->freed.length > REMEMBERED_FREES)
        g_tree_remove(memory->regions, (void *)end_of(g_queue_pop_head(&memory->freed)));
}

ExecRegion *exec_memory_find(const ExecMemory *memory, uint64_t address)
{
    ExecRegion *const region = exec_memory_first(memory, address);
    return region && region->base <= address && !region->is_freed ? region : NULL;
}

ExecRegion *exec_memory_nearest(const ExecMemory *memory, uint64_t address)
{
    // Adopted regions lie among the host's own memory, where far-off addresses are the host's.
    enum { NEAR_ADOPTED = 64 << 10 };
    GTreeNode *const next = g_tree_upper_bound(memory->regions, (void *)address);
    ExecRegion *const neighbours[] = {
        region_in(next ? g_tree_node_previous(next) : g_tree_node_last(memory->regions)),
        region_in(next)};
    ExecRegion *nearest = NULL;
    uint64_t least = WIDEST_GAP;
    for (size_t i = 0; i < G_N_ELEMENTS(neighbours); i++) {
        ExecRegion *const region = neighbours[i];
        if (!region)
            continue;
        const uint64_t distance =
            i == 0 ? address - end_of(region) : region->base - MIN(address, region->base);
        if (distance <= least && (!region->is_adopted || distance < NEAR_ADOPTED)) {
            nearest = region;
            least = distance;
        }
    }
    return nearest;
}
