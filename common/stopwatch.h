/// \file
/// Times the body of a loop: the median of several runs, after one to warm up.
///
///     Stopwatch watch = {0};
///     while (stopwatch_next(&watch))
///         watch.status = vector_double(d_in, d_out, n);
///     if (!CUDA_OK(stopwatch_read(&watch, &ms)))
///         return false;
#pragma once

#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { STOPWATCH_RUNS = 10 };

/// Starts as zeros, and serves one loop.
typedef struct {
    bool is_for_cpu;    ///< if not, each run lasts until the whole device is idle
    cudaError_t status; ///< the body sets it, and an error ends the loop
    int runs;           ///< begun so far
    double start_ms;
    double times_ms[STOPWATCH_RUNS];
} Stopwatch;

/// Ends the run in progress, if any. True if it has begun another.
bool stopwatch_next(Stopwatch *watch);

/// After the loop: the error that ended it, or else the median milliseconds in `ms`.
cudaError_t stopwatch_read(const Stopwatch *watch, double *ms);

/// The same, but prints the bandwidth of a body that reads and writes `bytes_moved` in all, beside
/// that of a plain device copy that moves as much.
cudaError_t stopwatch_print_bandwidth(const Stopwatch *watch, const char *name, size_t bytes_moved);

#ifdef __cplusplus
}
#endif
