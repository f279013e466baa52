// Reads and writes the child's memory: directly where it is mapped here too, else by orders.
#include "sim/card/memory/child_memory.h"

#include "sim/card/memory/guards.h"
#include "sim/check/buffer.h"

// Where these bytes are in this process, or NULL. The child must not fault on a guard while it
// carries out an order, so any in the way are opened.
static uint8_t *reach(const Child *child, uint64_t address, uint64_t size, bool writes)
{
    const uint64_t end = address + MIN(size, UINT64_MAX - address);
    for (ExecRegion *region = exec_memory_first(child->memory, address);
         region && region->base < end; region = exec_memory_next(child->memory, region)) {
        Allocation *allocation = region->is_adopted ? region->owner : NULL;
        if (!allocation || !region->bytes)
            continue;
        const uint64_t offset = address - region->base;
        if (allocation->place != PLACE_REGISTERED && offset < region->size &&
            size <= region->size - offset && !(writes && buffer_of(region)->is_read_only))
            return region->bytes + offset;
        guards_open(allocation, (ByteRange){MAX(address, region->base) - region->base,
                                            MIN(end - region->base, region->size)});
    }
    return NULL;
}

void child_gather(const Child *child, const ChildPiece *pieces, size_t count)
{
    Link *link = child->link;
    // All the orders go first, so that there is one round trip.
    for (size_t i = 0; i < count; i++) {
        const ChildPiece *piece = &pieces[i];
        const uint8_t *shared = reach(child, piece->address, piece->size, false);
        if (shared)
            memcpy(piece->bytes, shared, piece->size);
        for (uint64_t done = 0; !shared && done < piece->size; done += LINK_CHUNK_BYTES) {
            const uint64_t size = MIN(piece->size - done, (uint64_t)LINK_CHUNK_BYTES);
            link_order(link, (LinkOrder){LINK_READ, 0, piece->address + done, size}, NULL, -1);
        }
    }
    for (size_t i = 0; i < count; i++) {
        const ChildPiece *piece = &pieces[i];
        if (reach(child, piece->address, piece->size, false))
            continue;
        for (uint64_t done = 0; done < piece->size; done += LINK_CHUNK_BYTES) {
            uint8_t *to = (uint8_t *)piece->bytes + done;
            const uint64_t size = MIN(piece->size - done, (uint64_t)LINK_CHUNK_BYTES);
            if (!link_receive_tag(link, LINK_TAG_DATA) || !link_receive(link, to, size))
                memset(to, 0, size);
        }
    }
}

void child_read(const Child *child, uint64_t address, void *bytes, uint64_t size)
{
    child_gather(child, &(ChildPiece){address, bytes, size}, 1);
}

void child_write(const Child *child, uint64_t address, const void *bytes, uint64_t size)
{
    Link *link = child->link;
    uint8_t *shared = reach(child, address, size, true);
    if (shared)
        memmove(shared, bytes, size);
    for (uint64_t done = 0; !shared && done < size && link->state == LINK_OPEN;
         done += LINK_CHUNK_BYTES) {
        const uint64_t part = MIN(size - done, (uint64_t)LINK_CHUNK_BYTES);
        link_order(link, (LinkOrder){LINK_WRITE, 0, address + done, part},
                   (const uint8_t *)bytes + done, -1);
        if (size > LINK_CHUNK_BYTES)
            link_drain(link);
    }
}
