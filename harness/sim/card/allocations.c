// Makes, finds and frees the card's allocations.
#include "sim/card/state.h"
#include "sim/exec/pages.h"

enum { MAX_FREED_PLACES = 1 << 16 };

static void release_region(void *owner, void *checker)
{
    Allocation *allocation = owner;
    hazards_forget(allocation);
    guards_forget(allocation);
    buffer_destroy(checker);
    mapping_destroy(allocation->card, &allocation->mapping);
    exec_pages_destroy(allocation->mirror, allocation->region->size);
    g_free(allocation->fetched_by);
    g_free(allocation);
}

Allocation *allocation_of(SimCard *card, ExecRegion *region)
{
    if (!region->owner) {
        Allocation *allocation = g_new(Allocation, 1);
        *allocation = (Allocation){.card = card, .region = region, .owner = OWNER_VARIABLE};
        region->owner = allocation;
        region->release = release_region;
    }
    return region->owner;
}

static Allocation *create_on_device(SimCard *card, uint64_t size)
{
    ExecRegion *region = card->options.shapes_only ? exec_memory_reserve(card->memory, size)
                                                   : exec_memory_allocate(card->memory, NULL, size);
    return region ? allocation_of(card, region) : NULL;
}

static Allocation *create_shared(SimCard *card, Owner owner, uint64_t size)
{
    Mapping mapping;
    const bool is_blank = card->options.shapes_only && owner == OWNER_GRADER;
    if (size >= LINK_SHARED_END ||
        !(is_blank ? mapping_create_blank : mapping_create)(card, size, &mapping))
        return NULL;
    ExecRegion *region =
        exec_memory_adopt(card->memory, NULL, mapping.address, size, mapping.bytes);
    if (!region) {
        mapping_destroy(card, &mapping);
        return NULL;
    }
    Allocation *allocation = allocation_of(card, region);
    allocation->mapping = mapping;
    return allocation;
}

static Allocation *create_registered(SimCard *card, uint64_t address, uint64_t size)
{
    uint8_t *mirror = exec_pages_create(card->room, size, 0);
    ExecRegion *region =
        mirror ? exec_memory_adopt(card->memory, NULL, address, size, mirror) : NULL;
    if (!region) {
        exec_pages_destroy(mirror, size);
        return NULL;
    }
    Allocation *allocation = allocation_of(card, region);
    allocation->mirror = mirror;
    mirror_create(allocation);
    return allocation;
}

// An allocation costs at least this, so that tiny ones too are limited in number.
static uint64_t footprint_of(uint64_t size)
{
    return MAX(size, (uint64_t)CARD_PITCH_ALIGNMENT);
}

Allocation *allocation_create(SimCard *card, Place place, Owner owner, uint64_t address,
                              uint64_t size)
{
    if (footprint_of(size) > card->options.memory_bytes - card->bytes_in_use)
        return NULL;
    Allocation *allocation = place == PLACE_DEVICE       ? create_on_device(card, size)
                             : place == PLACE_REGISTERED ? create_registered(card, address, size)
                                                         : create_shared(card, owner, size);
    if (!allocation)
        return NULL;
    allocation->place = place;
    allocation->owner = owner;
    card->bytes_in_use += footprint_of(size);
    if (place != PLACE_DEVICE)
        buffer_set_origin(allocation->region, 0, size, ORIGIN_HOST);
    return allocation;
}

void allocation_free(Allocation *allocation, SimLocation where)
{
    SimCard *card = allocation->card;
    ExecRegion *region = allocation->region;
    if (allocation->place == PLACE_REGISTERED)
        guards_open(allocation, (ByteRange){0, region->size});
    else if (allocation->place != PLACE_DEVICE)
        link_order(&card->link, (LinkOrder){LINK_UNMAP, 0, region->base, allocation->mapping.size},
                   NULL, -1);
    if (g_hash_table_size(card->checks.freed_at) > MAX_FREED_PLACES)
        g_hash_table_remove_all(card->checks.freed_at);
    g_hash_table_insert(card->checks.freed_at, (void *)region->base,
                        g_memdup2(&where, sizeof where));
    card->bytes_in_use -= footprint_of(region->size);
    exec_memory_free(card->memory, region);
}

Allocation *allocation_at(SimCard *card, uint64_t address)
{
    ExecRegion *region = exec_memory_find(card->memory, address);
    return region ? allocation_of(card, region) : NULL;
}

ExecRegion *allocation_near(SimCard *card, uint64_t address)
{
    const bool is_ours =
        (address >= LINK_SHARED_FIRST - CARD_SHARED_GAP && address < LINK_SHARED_END) ||
        (address >= EXEC_DEVICE_FIRST && address < EXEC_DEVICE_END);
    return is_ours ? exec_memory_nearest(card->memory, address) : NULL;
}

static void report_leak(SimCard *card, const Allocation *allocation)
{
    static const char *const places[] = {[PLACE_DEVICE] = "device",
                                         [PLACE_PINNED] = "pinned",
                                         [PLACE_MANAGED] = "managed",
                                         [PLACE_REGISTERED] = "registered"};
    const SimLocation where = buffer_of(allocation->region)->allocated_at;
    SimFinding *finding = log_add(card->checks.log, (FindingKey){.kind = SIM_LEAK, .where = where});
    if (!finding)
        return;
    const bool is_registered = allocation->place == PLACE_REGISTERED;
    finding_headline(finding, "%s memory is never %s", places[allocation->place],
                     is_registered ? "unregistered" : "freed");
    finding_detail(finding, "%s (%s) is still held when the %s.",
                   phrase_region(allocation->region).text,
                   phrase_bytes(allocation->region->size).text,
                   card->is_graded ? "function returns" : "program ends");
    finding_site(finding, where, is_registered ? "registered here" : "allocated here");
}

void allocations_report_leaks(SimCard *card)
{
    for (ExecRegion *region = exec_memory_first(card->memory, 0); region;
         region = exec_memory_next(card->memory, region)) {
        if (region->is_freed)
            continue;
        Allocation *allocation = allocation_of(card, region);
        const bool is_childs = allocation->owner == OWNER_CHILD || region->kind == EXEC_REGION_HEAP;
        if (is_childs && !allocation->is_leak_reported)
            report_leak(card, allocation);
        allocation->is_leak_reported = true;
    }
}

void allocations_free_childs(SimCard *card, SimLocation where)
{
    g_autoptr(GPtrArray) held = g_ptr_array_new();
    for (const ExecRegion *region = exec_memory_first(card->memory, 0); region;
         region = exec_memory_next(card->memory, region)) {
        Allocation *allocation = region->is_freed ? NULL : region->owner;
        if (allocation && allocation->owner == OWNER_CHILD)
            g_ptr_array_add(held, allocation);
    }
    for (guint i = 0; i < held->len; i++)
        allocation_free(g_ptr_array_index(held, i), where);
}
