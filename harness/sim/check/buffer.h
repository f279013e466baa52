// What the checkers keep about a region, beyond its bytes.
#pragma once

#include "sim/exec/memory/memory.h"
#include "sim/findings.h"

// Where a byte's value came from.
typedef enum {
    ORIGIN_DEVICE, // a kernel or a memset, or nothing yet
    ORIGIN_INPUT,  // the grader
    ORIGIN_HOST,   // the child's own memory
} Origin;

typedef struct Shadow Shadow;

typedef struct {
    bool is_read_only;
    SimLocation allocated_at;
    Shadow *shadow;        // the running launch's accesses, or NULL; the race checker owns it
    ExecRegion **shadowed; // the shadow's pointer to the region, to clear when the region goes
    Origin origin;         // of every byte, while `origins` is NULL
    uint8_t *origins;      // one for each byte
} Buffer;

Buffer *buffer_attach(ExecRegion *region);
void buffer_destroy(Buffer *buffer);

// The region's buffer, made on first use. It goes when the region does.
static inline Buffer *buffer_of(ExecRegion *region)
{
    return region->checker ? region->checker : buffer_attach(region);
}

void buffer_set_origin(ExecRegion *region, uint64_t offset, uint64_t size, Origin origin);
void buffer_copy_origins(ExecRegion *to, uint64_t to_offset, ExecRegion *from, uint64_t from_offset,
                         uint64_t size);
uint64_t buffer_count_origin(ExecRegion *region, uint64_t offset, uint64_t size, Origin origin);
