// What the checkers keep about a region, beyond its bytes.
#pragma once

#include "sim/exec/memory/memory.h"
#include "sim/findings.h"

typedef struct Shadow Shadow;

typedef struct {
    bool is_read_only;
    SimLocation allocated_at;
    Shadow *shadow;        // the running launch's accesses, or NULL; the race checker owns it
    ExecRegion **shadowed; // the shadow's pointer to the region, to clear when the region goes
} Buffer;

Buffer *buffer_attach(ExecRegion *region);
void buffer_destroy(Buffer *buffer);

// The region's buffer, made on first use. It goes when the region does.
static inline Buffer *buffer_of(ExecRegion *region)
{
    return region->checker ? region->checker : buffer_attach(region);
}
