// The child's memory. A read that fails gives zeros; the link's state tells why.
#pragma once

#include "sim/card/child/link.h"
#include "sim/exec/memory/memory.h"

typedef struct {
    Link *link;
    ExecMemory *memory;
} Child;

typedef struct {
    uint64_t address;
    void *bytes;
    uint64_t size;
} ChildPiece;

void child_gather(const Child *child, const ChildPiece *pieces, size_t count);
void child_read(const Child *child, uint64_t address, void *bytes, uint64_t size);
void child_write(const Child *child, uint64_t address, const void *bytes, uint64_t size);
