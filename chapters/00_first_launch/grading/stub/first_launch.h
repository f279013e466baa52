/// \file
/// The contract of chapter 0: every thread writes its own index.
#pragma once

#include <cuda_runtime_api.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Launches `blocks` blocks of `threads_per_block` threads. Numbering the threads from 0, block
/// after block, thread `i` sets `d_out[i] = i`. The work may still be running on return.
///
/// \param[out] d_out             `blocks * threads_per_block` ints on the device: 2^28 at most.
/// \param      blocks            0 or more.
/// \param      threads_per_block 0 to 1024. If either is 0 there is nothing to do, and the call
///                               succeeds.
/// \return The launch's status.
cudaError_t first_launch(int *d_out, int blocks, int threads_per_block);

#ifdef __cplusplus
}
#endif
