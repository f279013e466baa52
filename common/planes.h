/// \file
/// Applies a chapter's function on float matrices to a picture, one colour at a time.
#pragma once

#include <cuda_runtime_api.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Three matrices on the device, each of `width * height` floats.
typedef struct {
    float *d_in;
    float *d_out;
    float *d_scratch;
    int width;
    int height;
} Planes;

/// Computes `d_out` from `d_in`.
typedef cudaError_t PlaneWork(const Planes *planes);

typedef struct {
    const char *name;
    PlaneWork *work;
    bool swaps_sides; ///< the output is `height` wide and `width` high
} PlaneDriver;

/// Runs `PROGRAM [IN OUT]`: applies the work to each colour of IN, and writes OUT. On a real card
/// it then prints the work's bandwidth, counting one read and one write of each element, as a share
/// of a plain copy's. On failure, says why on stderr.
bool planes_run(const PlaneDriver *driver, int argc, char **argv);

#ifdef __cplusplus
}
#endif
