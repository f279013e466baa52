// Ties a Buffer to its region, and tracks where its bytes came from.
#include "sim/check/buffer.h"

#include <glib.h>
#include <string.h>

static void release_region(void *owner, void *checker)
{
    (void)owner;
    buffer_destroy(checker);
}

Buffer *buffer_attach(ExecRegion *region)
{
    region->checker = g_new0(Buffer, 1);
    if (!region->release)
        region->release = release_region;
    return region->checker;
}

void buffer_destroy(Buffer *buffer)
{
    if (!buffer)
        return;
    if (buffer->shadow)
        *buffer->shadowed = NULL;
    g_free(buffer->origins);
    g_free(buffer);
}

// False if there is no room, and the run is about to stop.
static bool keep_origins_by_byte(ExecRegion *region)
{
    Buffer *buffer = buffer_of(region);
    if (!buffer->origins && room_take(region->room, region->size)) {
        buffer->origins = g_malloc0(region->size);
        if (buffer->origin != ORIGIN_DEVICE &&
            room_fill(region->room, buffer->origins, region->size))
            memset(buffer->origins, (int)buffer->origin, region->size);
    }
    return buffer->origins;
}

void buffer_set_origin(ExecRegion *region, uint64_t offset, uint64_t size, Origin origin)
{
    Buffer *buffer = buffer_of(region);
    if (size == region->size) {
        g_free(buffer->origins);
        buffer->origins = NULL;
        buffer->origin = origin;
    } else if ((buffer->origins || buffer->origin != origin) && keep_origins_by_byte(region)) {
        memset(buffer->origins + offset, (int)origin, size);
    }
}

void buffer_copy_origins(ExecRegion *to, uint64_t to_offset, ExecRegion *from, uint64_t from_offset,
                         uint64_t size)
{
    const Buffer *source = buffer_of(from);
    if (!source->origins)
        buffer_set_origin(to, to_offset, size, source->origin);
    else if (keep_origins_by_byte(to))
        memmove(buffer_of(to)->origins + to_offset, source->origins + from_offset, size);
}

uint64_t buffer_count_origin(ExecRegion *region, uint64_t offset, uint64_t size, Origin origin)
{
    const Buffer *buffer = buffer_of(region);
    if (!buffer->origins)
        return buffer->origin == origin ? size : 0;
    uint64_t count = 0;
    for (uint64_t i = 0; i < size; i++)
        count += buffer->origins[offset + i] == origin;
    return count;
}
