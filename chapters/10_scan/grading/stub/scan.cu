// Chapter 10: running totals of an array of any length.
// Check: ./workbook grade 10    Stuck: ./workbook hint 10
#include "scan.h"

__global__ void scan_tiles(const int *in, int *out, int *tile_totals, size_t n)
{
    // TODO 1: scan one tile per block, as if nothing came before it, and record the tile's total.
    // The last tile may be partial.
}

__global__ void add_carries(int *out, const int *carries, size_t n)
{
    // TODO 2: make each tile's elements account for the tiles before it.
}

cudaError_t exclusive_scan(const int *d_in, int *d_out, int *d_scratch, size_t n)
{
    // TODO 3: launch the two kernels, and between them turn the totals into carries. There may be
    // more totals than fit in a tile. Return the first error.
    return cudaErrorNotYetImplemented;
}
