// Ties a Buffer to its region.
#include "sim/check/buffer.h"

#include <glib.h>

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
    g_free(buffer);
}
