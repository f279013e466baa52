// Makes, finds and frees the card's allocations.
#include "sim/card/memory/allocations.h"

#include "sim/card/memory/hazards.h"
#include "sim/check/buffer.h"
#include "sim/exec/memory/pages.h"

enum { MAX_FREED_PLACES = 1 << 16, LEAST_FOOTPRINT_BYTES = 512 };

static void release_region(void *owner, void *checker)
{
    Allocation *allocation = owner;
    hazards_forget(allocation);
    guards_forget(allocation);
    buffer_destroy(checker);
    mapping_destroy(&allocation->all->mappings, &allocation->mapping);
    exec_pages_destroy(allocation->mirror, allocation->region->size);
    g_free(allocation->fetched_by);
    g_free(allocation);
}

Allocation *allocation_of(Allocations *all, ExecRegion *region)
{
    if (!region->owner) {
        Allocation *allocation = g_new(Allocation, 1);
        *allocation = (Allocation){.all = all, .region = region, .owner = OWNER_VARIABLE};
        region->owner = allocation;
        region->release = release_region;
    }
    return region->owner;
}

static Allocation *create_on_device(Allocations *all, uint64_t size)
{
    const SimDepth depth = all->options->depth;
    ExecRegion *region = depth == SIM_DEPTH_SHAPES ? exec_memory_reserve(all->memory, size)
                         : depth == SIM_DEPTH_UNCHECKED
                             ? exec_memory_allocate_dense(all->memory, size)
                             : exec_memory_allocate(all->memory, NULL, size);
    return region ? allocation_of(all, region) : NULL;
}

static Allocation *create_shared(Allocations *all, Owner owner, uint64_t size)
{
    Mapping mapping;
    const bool is_blank = all->options->depth == SIM_DEPTH_SHAPES && owner == OWNER_GRADER;
    if (size >= LINK_SHARED_END ||
        !(is_blank ? mapping_create_blank : mapping_create)(&all->mappings, size, &mapping))
        return NULL;
    ExecRegion *region = exec_memory_adopt(all->memory, NULL, mapping.address, size, mapping.bytes);
    if (!region) {
        mapping_destroy(&all->mappings, &mapping);
        return NULL;
    }
    Allocation *allocation = allocation_of(all, region);
    allocation->mapping = mapping;
    return allocation;
}

static Allocation *create_registered(Allocations *all, uint64_t address, uint64_t size)
{
    uint8_t *mirror = exec_pages_create(exec_memory_room(all->memory), size, 0);
    ExecRegion *region =
        mirror ? exec_memory_adopt(all->memory, NULL, address, size, mirror) : NULL;
    if (!region) {
        exec_pages_destroy(mirror, size);
        return NULL;
    }
    Allocation *allocation = allocation_of(all, region);
    allocation->mirror = mirror;
    region->is_mirror = true;
    const uint64_t pieces = size / MIRROR_PIECE_BYTES + 2;
    if (room_take(region->room, pieces * sizeof(uint64_t)))
        allocation->fetched_by = g_new0(uint64_t, pieces);
    return allocation;
}

// An allocation costs at least this, so that tiny ones too are limited in number.
static uint64_t footprint_of(uint64_t size)
{
    return MAX(size, (uint64_t)LEAST_FOOTPRINT_BYTES);
}

Allocation *allocation_create(Allocations *all, Place place, Owner owner, uint64_t address,
                              uint64_t size)
{
    if (footprint_of(size) > all->options->memory_bytes - all->bytes_in_use)
        return NULL;
    Allocation *allocation = place == PLACE_DEVICE       ? create_on_device(all, size)
                             : place == PLACE_REGISTERED ? create_registered(all, address, size)
                                                         : create_shared(all, owner, size);
    if (!allocation)
        return NULL;
    allocation->place = place;
    allocation->owner = owner;
    all->bytes_in_use += footprint_of(size);
    return allocation;
}

void allocation_free(Allocation *allocation, SimLocation where)
{
    Allocations *all = allocation->all;
    ExecRegion *region = allocation->region;
    if (allocation->place == PLACE_REGISTERED)
        guards_open(allocation, (ByteRange){0, region->size});
    else if (allocation->place != PLACE_DEVICE)
        link_order(all->link, (LinkOrder){LINK_UNMAP, 0, region->base, allocation->mapping.size},
                   NULL, -1);
    if (g_hash_table_size(all->checks->freed_at) > MAX_FREED_PLACES)
        g_hash_table_remove_all(all->checks->freed_at);
    g_hash_table_insert(all->checks->freed_at, (void *)region->base,
                        g_memdup2(&where, sizeof where));
    all->bytes_in_use -= footprint_of(region->size);
    exec_memory_free(all->memory, region);
}

Allocation *allocation_at(Allocations *all, uint64_t address)
{
    ExecRegion *region = exec_memory_find(all->memory, address);
    return region ? allocation_of(all, region) : NULL;
}

ExecRegion *allocation_near(Allocations *all, uint64_t address)
{
    const bool is_ours =
        (address >= LINK_SHARED_FIRST - MAPPING_GAP && address < LINK_SHARED_END) ||
        (address >= EXEC_DEVICE_FIRST && address < EXEC_DEVICE_END);
    return is_ours ? exec_memory_nearest(all->memory, address) : NULL;
}

static void report_leak(Allocations *all, const Allocation *allocation, bool is_graded)
{
    static const char *const places[] = {[PLACE_DEVICE] = "device",
                                         [PLACE_PINNED] = "pinned",
                                         [PLACE_MANAGED] = "managed",
                                         [PLACE_REGISTERED] = "registered"};
    const SimLocation where = buffer_of(allocation->region)->allocated_at;
    SimFinding *finding = log_add(all->checks->log, (FindingKey){.kind = SIM_LEAK, .where = where});
    if (!finding)
        return;
    const bool is_registered = allocation->place == PLACE_REGISTERED;
    finding_headline(finding, "%s memory is never %s", places[allocation->place],
                     is_registered ? "unregistered" : "freed");
    finding_detail(finding, "%s (%s) is still held when the %s.",
                   phrase_region(allocation->region).text,
                   phrase_bytes(allocation->region->size).text,
                   is_graded ? "function returns" : "program ends");
    finding_site(finding, where, is_registered ? "registered here" : "allocated here");
}

void allocations_report_leaks(Allocations *all, bool is_graded)
{
    for (ExecRegion *region = exec_memory_first(all->memory, 0); region;
         region = exec_memory_next(all->memory, region)) {
        if (region->is_freed)
            continue;
        Allocation *allocation = allocation_of(all, region);
        const bool is_childs = allocation->owner == OWNER_CHILD || region->kind == EXEC_REGION_HEAP;
        if (is_childs && !allocation->is_leak_reported)
            report_leak(all, allocation, is_graded);
        allocation->is_leak_reported = true;
    }
}

void allocations_free_childs(Allocations *all, SimLocation where)
{
    g_autoptr(GPtrArray) held = g_ptr_array_new();
    for (const ExecRegion *region = exec_memory_first(all->memory, 0); region;
         region = exec_memory_next(all->memory, region)) {
        Allocation *allocation = region->is_freed ? NULL : region->owner;
        if (allocation && allocation->owner == OWNER_CHILD)
            g_ptr_array_add(held, allocation);
    }
    for (guint i = 0; i < held->len; i++)
        allocation_free(g_ptr_array_index(held, i), where);
}
