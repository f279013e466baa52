// What an instruction for the tensor cores or the copy engine says, beyond a PtxInstruction.
#pragma once

#include "sim/ptx/instruction.h"

enum { PTX_TILE_LINES = 8, PTX_MOST_FRAGMENT_REGISTERS = 128 };

// A matrix as a warp holds it: in tiles of 8 lines, where four neighbouring lanes share a line and
// each has a `run` of its elements. The lines are rows in A, and columns in B, so that both go
// along k. In the registers, a `band` of tiles lie under one another before the next along the
// lines.
typedef struct {
    PtxType type;
    uint32_t lines;
    uint32_t length;
    uint32_t run;
    uint32_t band;
    uint32_t registers; // a wmma fragment of halves may have more than it needs, which are copies
} PtxFragment;

static inline uint32_t ptx_fragment_elements(const PtxFragment *fragment)
{
    return fragment->lines * fragment->length / 32; // for each lane
}

static inline uint32_t ptx_fragment_distinct_registers(const PtxFragment *fragment)
{
    return ptx_fragment_elements(fragment) * ptx_type_bits(fragment->type) / 32;
}

// A product lists d as its results, then a, b and c, less any that wgmma finds in shared memory.
// Those are its first two sources, as descriptors, and the third says whether c counts.
//
// A load or a store moves d. Its sources are an address and, for wmma, a stride in elements.
typedef struct {
    PtxFragment a, b, c, d;
    bool is_swapped; // the lines of c and d are those of b, and not of a
    // Whether neighbours in memory are in different lines.
    bool a_lies_across, b_lies_across, d_lies_across;
    bool is_negated;
} PtxMatrixForm;

// A bulk copy's sources are where to, from where, the size, the mbarrier, and the blocks that are
// to get it. A tensor map takes the place of the global address and the size, and the coordinates
// are listed. st.async has only the first and the fourth, and lists its values.
//
// With a `mode`, the instruction updates what is there.
enum { PTX_BULK_TO, PTX_BULK_FROM, PTX_BULK_SIZE, PTX_BULK_MBARRIER, PTX_BULK_BLOCKS };

typedef struct {
    PtxSpace to, from;
    uint32_t dimensions; // of the tensor, or 0
    bool has_mbarrier;   // or else it is in a bulk group
    bool is_multicast;
} PtxBulkForm;
