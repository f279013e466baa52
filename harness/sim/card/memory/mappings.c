// Places and maps the blocks that both processes use.
//
// A block usually has a file of its own, with nothing mapped near it in the child. But Linux allows
// a process some 65,000 mappings, so once there are many, small blocks are packed side by side.
#include "sim/card/memory/mappings.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ROOMY_SLABS = 1 << 14, PACKED_SLAB_BYTES = 16 << 20, LARGEST_PACKED_BYTES = 1 << 20 };

// One file, and the child's addresses for it.
struct Slab {
    uint8_t *bytes;
    uint64_t address;
    uint64_t size;
    uint64_t used;
    uint32_t blocks;
    int fd; // -1 once it takes no more blocks
};

uint64_t page_bytes(void)
{
    return (uint64_t)sysconf(_SC_PAGESIZE);
}

static uint64_t round_up(uint64_t value, uint64_t unit)
{
    return (value + unit - 1) / unit * unit;
}

static void free_if_unused(Mappings *mappings, Slab *slab)
{
    if (slab->blocks > 0 || slab->fd >= 0)
        return;
    munmap(slab->bytes, slab->size);
    g_free(slab);
    mappings->slab_count--;
}

static void close_slab(Mappings *mappings, Slab *slab)
{
    close(slab->fd);
    slab->fd = -1;
    free_if_unused(mappings, slab);
}

void mappings_stop_packing(Mappings *mappings)
{
    if (mappings->packing_slab)
        close_slab(mappings, g_steal_pointer(&mappings->packing_slab));
}

// The first place from `address` on with a gap on both sides, or 0.
static uint64_t find_place(const Mappings *mappings, uint64_t address, uint64_t size)
{
    for (const ExecRegion *region = exec_memory_first(mappings->memory, address - MAPPING_GAP);
         region && region->base < address + size + MAPPING_GAP;
         region = exec_memory_next(mappings->memory, region))
        if (!region->is_freed)
            address = round_up(region->base + region->size, MAPPING_GAP) + MAPPING_GAP;
    return address + size < LINK_SHARED_END ? address : 0;
}

// The seals stop the child from shrinking the file, which would kill this process on its next use.
static uint8_t *map_sealed_file(Room *room, uint64_t size, int *fd)
{
    *fd = memfd_create("pinned", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    void *mapping = MAP_FAILED;
    if (*fd >= 0 && ftruncate(*fd, (off_t)size) == 0 &&
        fcntl(*fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0)
        mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, *fd, 0);
    if (mapping != MAP_FAILED)
        return mapping;
    room_refuse(room, errno);
    if (*fd >= 0)
        close(*fd);
    return NULL;
}

// Returns 0 if the addresses have run out.
static uint64_t take_place(Mappings *mappings, uint64_t size)
{
    uint64_t address = find_place(mappings, MAX(mappings->next_address, LINK_SHARED_FIRST), size);
    if (!address) {
        // Its unused end is no region, and so looks free.
        mappings_stop_packing(mappings);
        address = find_place(mappings, LINK_SHARED_FIRST, size);
    }
    if (address)
        mappings->next_address = round_up(address + size, MAPPING_GAP) + MAPPING_GAP;
    return address;
}

static Slab *open_slab(Mappings *mappings, uint64_t size)
{
    Slab slab = {.address = take_place(mappings, size), .size = size};
    if (slab.address && room_take(exec_memory_room(mappings->memory), size))
        slab.bytes = map_sealed_file(exec_memory_room(mappings->memory), size, &slab.fd);
    if (!slab.bytes)
        return NULL;
    mappings->slab_count++;
    return g_memdup2(&slab, sizeof slab);
}

static Slab *slab_for_packing(Mappings *mappings, uint64_t size)
{
    if (mappings->packing_slab &&
        mappings->packing_slab->size - mappings->packing_slab->used < size)
        mappings_stop_packing(mappings);
    if (!mappings->packing_slab)
        mappings->packing_slab = open_slab(mappings, PACKED_SLAB_BYTES);
    return mappings->packing_slab;
}

bool mapping_create(Mappings *mappings, uint64_t size, Mapping *mapping)
{
    const bool is_packed = mappings->slab_count >= ROOMY_SLABS && size <= LARGEST_PACKED_BYTES;
    // A packed block ends with a spare page, so that a kernel's overrun does not reach the next.
    const uint64_t spare = is_packed ? page_bytes() : 0;
    size = round_up(MAX(size, 1U), page_bytes()) + spare;
    Slab *slab = is_packed ? slab_for_packing(mappings, size) : open_slab(mappings, size);
    if (!slab)
        return false;
    *mapping = (Mapping){slab, slab->address + slab->used, slab->bytes + slab->used, size, spare};

    // A child that is not in a call gets the order with its next, or when it first faults there.
    const int fd = fcntl(slab->fd, F_DUPFD_CLOEXEC, 0);
    if (fd < 0)
        room_refuse(exec_memory_room(mappings->memory), errno);
    const uint32_t offset = (uint32_t)slab->used;
    link_order(mappings->link, (LinkOrder){LINK_MAP, offset, mapping->address, size}, NULL, fd);
    slab->used += size;
    slab->blocks++;
    if (!is_packed)
        close_slab(mappings, slab);
    return true;
}

bool mapping_create_blank(Mappings *mappings, uint64_t size, Mapping *mapping)
{
    size = round_up(MAX(size, 1U), page_bytes());
    *mapping = (Mapping){.address = take_place(mappings, size), .size = size};
    return mapping->address != 0;
}

void mapping_fill_blank(Link *link, const Mapping *mapping, uint64_t address)
{
    enum { PART_BYTES = 16 << 20 };
    const uint64_t offset = (address - mapping->address) / PART_BYTES * PART_BYTES;
    const uint64_t size = MIN(mapping->size - offset, (uint64_t)PART_BYTES);
    link_order(link, (LinkOrder){LINK_MAP_BLANK, 0, mapping->address + offset, size}, NULL, -1);
}

void mapping_destroy(Mappings *mappings, const Mapping *mapping)
{
    if (!mapping->slab)
        return;
    if (mapping->spare)
        madvise(mapping->bytes, mapping->size, MADV_REMOVE);
    mapping->slab->blocks--;
    free_if_unused(mappings, mapping->slab);
}
