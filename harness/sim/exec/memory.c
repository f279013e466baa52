// The card's global and constant regions, in order of address.
#include "sim/exec/memory.h"

#include "sim/exec/pages.h"

#include <glib.h>

enum { REMEMBERED_FREES = 1000 };

// The device's addresses come in three parts. The first allocations get gaps that no 32-bit index
// can cross; a program that makes many thousands gets narrower ones, and uses the last part again.
#define PART_BYTES ((EXEC_DEVICE_END - EXEC_DEVICE_FIRST) / 3)
#define WIDEST_GAP (UINT64_C(1) << 36)
#define LARGEST_REGION (UINT64_C(1) << 40)

struct ExecMemory {
    GPtrArray *regions;
    GQueue freed;
    uint64_t cursor; // the end of the latest allocation
};

static void release_contents(ExecRegion *region)
{
    if (region->release)
        region->release(region->owner, region->checker);
    if (!region->is_adopted)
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

ExecMemory *exec_memory_create(void)
{
    ExecMemory *const memory = g_new0(ExecMemory, 1);
    memory->regions = g_ptr_array_new_with_free_func(destroy_region);
    memory->cursor = EXEC_DEVICE_FIRST;
    return memory;
}

void exec_memory_destroy(ExecMemory *memory)
{
    if (!memory)
        return;
    g_queue_clear(&memory->freed);
    g_ptr_array_unref(memory->regions);
    g_free(memory);
}

size_t exec_memory_region_count(const ExecMemory *memory)
{
    return memory->regions->len;
}

ExecRegion *exec_memory_region_at(const ExecMemory *memory, size_t index)
{
    return g_ptr_array_index(memory->regions, index);
}

static uint64_t end_of(const ExecRegion *region)
{
    return region->base + MAX(region->size, 1);
}

// The index of the first region that ends after this address.
static guint first_ending_after(const ExecMemory *memory, uint64_t address)
{
    guint low = 0;
    for (guint high = memory->regions->len; low < high;) {
        const guint middle = low + (high - low) / 2;
        if (end_of(exec_memory_region_at(memory, middle)) > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

// Returns 0 if there is no room.
static uint64_t choose_base(const ExecMemory *memory, uint64_t size)
{
    static const uint64_t gaps[] = {WIDEST_GAP, 1 << 30, 1 << 20};
    bool has_wrapped = false;
    for (uint64_t cursor = memory->cursor;;) {
        const uint64_t gap = gaps[MIN((cursor - EXEC_DEVICE_FIRST) / PART_BYTES, 2)];
        const uint64_t base = (cursor + gap + 0xffff) & ~UINT64_C(0xffff);
        const guint next = first_ending_after(memory, cursor);
        if (base + size + gap > EXEC_DEVICE_END) {
            if (has_wrapped)
                return 0;
            has_wrapped = true;
            cursor = EXEC_DEVICE_END - PART_BYTES;
        } else if (next < memory->regions->len &&
                   exec_memory_region_at(memory, next)->base < base + size + gap) {
            cursor = MIN(end_of(exec_memory_region_at(memory, next)), EXEC_DEVICE_END);
        } else {
            return base;
        }
    }
}

static ExecRegion *insert(ExecMemory *memory, ExecRegion *draft)
{
    if (!draft->bytes || !draft->states) {
        release_contents(draft);
        return NULL;
    }
    ExecRegion *const region = g_memdup2(draft, sizeof *draft);
    region->space = PTX_SPACE_GLOBAL;
    region->name = g_intern_string(draft->name);
    g_ptr_array_insert(memory->regions, (gint)first_ending_after(memory, region->base), region);
    return region;
}

ExecRegion *exec_memory_allocate(ExecMemory *memory, const char *name, uint64_t size)
{
    const uint64_t base = size <= LARGEST_REGION ? choose_base(memory, size) : 0;
    if (base == 0)
        return NULL;
    ExecRegion draft = {.name = name,
                        .base = base,
                        .size = size,
                        .bytes = exec_pages_create(size, 0),
                        .states = exec_pages_create(size, EXEC_BYTE_UNSET)};
    memory->cursor = end_of(&draft);
    return insert(memory, &draft);
}

ExecRegion *exec_memory_adopt(ExecMemory *memory, const char *name, uint64_t base, uint64_t size,
                              uint8_t *bytes)
{
    ExecRegion draft = {.name = name, .base = base, .size = size, .is_adopted = true};
    if (size > LARGEST_REGION || end_of(&draft) < base)
        return NULL;
    const guint next = first_ending_after(memory, base);
    while (next < memory->regions->len) {
        ExecRegion *const in_the_way = exec_memory_region_at(memory, next);
        if (in_the_way->base >= end_of(&draft))
            break;
        if (!in_the_way->is_freed)
            return NULL;
        g_queue_remove(&memory->freed, in_the_way);
        g_ptr_array_remove_index(memory->regions, next);
    }
    draft.bytes = bytes;
    draft.states = exec_pages_create(size, EXEC_BYTE_DEFINED);
    return insert(memory, &draft);
}

void exec_memory_free(ExecMemory *memory, ExecRegion *region)
{
    release_contents(region);
    g_queue_push_tail(&memory->freed, region);
    if (memory->freed.length > REMEMBERED_FREES) {
        const ExecRegion *const oldest = g_queue_pop_head(&memory->freed);
        g_ptr_array_remove_index(memory->regions, first_ending_after(memory, oldest->base));
    }
}

ExecRegion *exec_memory_find(const ExecMemory *memory, uint64_t address)
{
    const guint index = first_ending_after(memory, address);
    if (index == memory->regions->len)
        return NULL;
    ExecRegion *const region = exec_memory_region_at(memory, index);
    return region->base <= address && !region->is_freed ? region : NULL;
}

ExecRegion *exec_memory_nearest(const ExecMemory *memory, uint64_t address)
{
    // Adopted regions lie among the host's own memory, where far-off addresses are the host's.
    enum { NEAR_ADOPTED = 64 << 10 };
    const guint next = first_ending_after(memory, address);
    ExecRegion *nearest = NULL;
    uint64_t least = WIDEST_GAP;
    for (guint i = next > 0 ? next - 1 : 0; i <= next && i < memory->regions->len; i++) {
        ExecRegion *const region = exec_memory_region_at(memory, i);
        const uint64_t distance =
            i < next ? address - end_of(region) : region->base - MIN(address, region->base);
        if (distance <= least && (!region->is_adopted || distance < NEAR_ADOPTED)) {
            nearest = region;
            least = distance;
        }
    }
    return nearest;
}
