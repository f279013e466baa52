// Makes, finds and frees the card's allocations.
#include "sim/card/state.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SHARED_GAP = 1 << 20, MAX_FREED_PLACES = 1 << 16 };

static uint64_t round_up(uint64_t value, uint64_t unit)
{
    return (value + unit - 1) / unit * unit;
}

// The first place from `address` on with a gap on both sides, or 0.
static uint64_t find_shared_room(const SimCard *card, uint64_t address, uint64_t size)
{
    for (size_t i = 0; i < exec_memory_region_count(card->memory); i++) {
        const ExecRegion *region = exec_memory_region_at(card->memory, i);
        const uint64_t after = round_up(region->base + region->size, SHARED_GAP) + SHARED_GAP;
        if (region->base >= address + size + SHARED_GAP)
            break;
        if (!region->is_freed && after > address)
            address = after;
    }
    return address + size < LINK_SHARED_END ? address : 0;
}

// The seals stop the child from shrinking the file, which would kill this process on its next use.
static uint8_t *map_sealed_file(uint64_t size, int *fd)
{
    *fd = memfd_create("pinned", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (*fd < 0)
        return NULL;
    void *mapping = MAP_FAILED;
    if (ftruncate(*fd, (off_t)size) == 0 &&
        fcntl(*fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0)
        mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, *fd, 0);
    if (mapping != MAP_FAILED)
        return mapping;
    close(*fd);
    return NULL;
}

static void release_region(void *owner, void *checker)
{
    Allocation *allocation = owner;
    buffer_destroy(checker);
    if (allocation->place != PLACE_DEVICE)
        g_ptr_array_remove(allocation->card->host_visible, allocation);
    if (allocation->mapping)
        munmap(allocation->mapping, allocation->mapping_size);
    if (allocation->uses)
        g_ptr_array_unref(allocation->uses);
    g_free(allocation->page_access);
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

static Allocation *adopt(SimCard *card, uint64_t address, uint64_t size, uint8_t *mapping,
                         uint64_t mapping_size)
{
    ExecRegion *region = exec_memory_adopt(card->memory, NULL, address, size, mapping);
    if (!region) {
        munmap(mapping, mapping_size);
        return NULL;
    }
    Allocation *allocation = allocation_of(card, region);
    allocation->mapping = mapping;
    allocation->mapping_size = mapping_size;
    return allocation;
}

static Allocation *create_shared(SimCard *card, uint64_t size, bool child_is_waiting)
{
    const uint64_t mapping_size = round_up(MAX(size, 1U), page_bytes());
    uint64_t address =
        find_shared_room(card, MAX(card->next_shared_address, LINK_SHARED_FIRST), size);
    if (!address)
        address = find_shared_room(card, LINK_SHARED_FIRST, size);
    int fd = -1;
    uint8_t *mapping = address ? map_sealed_file(mapping_size, &fd) : NULL;
    if (!mapping)
        return NULL;
    card->next_shared_address = round_up(address + mapping_size, SHARED_GAP) + SHARED_GAP;

    // A child that is not in a call gets the order with its next, or when it first faults there.
    link_order(&card->link, (LinkOrder){LINK_MAP, child_is_waiting, address, mapping_size}, NULL,
               fd);
    uint8_t is_mapped = !child_is_waiting;
    if (child_is_waiting && link_receive_tag(&card->link, LINK_TAG_DATA))
        link_receive(&card->link, &is_mapped, sizeof is_mapped);
    if (is_mapped)
        return adopt(card, address, size, mapping, mapping_size);
    munmap(mapping, mapping_size);
    return NULL;
}

static Allocation *create_registered(SimCard *card, uint64_t address, uint64_t size)
{
    void *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return mapping == MAP_FAILED ? NULL : adopt(card, address, size, mapping, size);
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
    Allocation *allocation = NULL;
    if (place == PLACE_DEVICE) {
        ExecRegion *region = exec_memory_allocate(card->memory, NULL, size);
        allocation = region ? allocation_of(card, region) : NULL;
    } else if (place == PLACE_REGISTERED) {
        allocation = create_registered(card, address, size);
    } else if (size < LINK_SHARED_END) {
        allocation = create_shared(card, size, owner != OWNER_GRADER);
    }
    if (!allocation)
        return NULL;
    allocation->place = place;
    allocation->owner = owner;
    card->bytes_in_use += footprint_of(size);
    if (place != PLACE_DEVICE) {
        buffer_set_origin(allocation->region, 0, size, ORIGIN_HOST);
        g_ptr_array_add(card->host_visible, allocation);
    }
    return allocation;
}

void allocation_free(Allocation *allocation, SimLocation where)
{
    SimCard *card = allocation->card;
    ExecRegion *region = allocation->region;
    if (allocation->place == PLACE_REGISTERED)
        guards_open(allocation);
    else if (allocation->place != PLACE_DEVICE)
        link_order(&card->link, (LinkOrder){LINK_UNMAP, 0, region->base, allocation->mapping_size},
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
    const bool is_ours = (address >= LINK_SHARED_FIRST - SHARED_GAP && address < LINK_SHARED_END) ||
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
    for (size_t i = 0; i < exec_memory_region_count(card->memory); i++) {
        ExecRegion *region = exec_memory_region_at(card->memory, i);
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
    for (size_t i = 0; i < exec_memory_region_count(card->memory); i++) {
        const ExecRegion *region = exec_memory_region_at(card->memory, i);
        Allocation *allocation = region->is_freed ? NULL : region->owner;
        if (allocation && allocation->owner == OWNER_CHILD)
            g_ptr_array_add(held, allocation);
    }
    for (guint i = 0; i < held->len; i++)
        allocation_free(g_ptr_array_index(held, i), where);
}
