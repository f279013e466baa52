// Chapter 5 by NVIDIA's library: NPP's row filter, then its column filter, with replicated borders.
#include "separable_filter.h"

#include "../npp_context.h"

#include <nppi_filtering_functions.h>
#include <string.h>

constexpr int MAX_TAPS = 33;

// NPP convolves, so it takes the taps in reverse, and it wants them on the device. They are copied
// there only when they change.
static cudaError_t upload_taps(const float *taps, int count, const float **d_taps)
{
    static float *d_kept;
    static float kept[MAX_TAPS];
    static int kept_count;

    cudaError_t status = d_kept == NULL ? cudaMalloc(&d_kept, sizeof kept) : cudaSuccess;
    const size_t bytes = count * sizeof(float);
    if (status == cudaSuccess && (count != kept_count || memcmp(taps, kept, bytes) != 0)) {
        float reversed[MAX_TAPS];
        for (int k = 0; k < count; k++) {
            kept[k] = taps[k];
            reversed[count - 1 - k] = taps[k];
        }
        status = cudaMemcpyAsync(d_kept, reversed, bytes, cudaMemcpyHostToDevice);
        kept_count = status == cudaSuccess ? count : 0;
    }
    *d_taps = d_kept;
    return status;
}

cudaError_t separable_filter(const float *d_in, float *d_out, float *d_scratch, int width,
                             int height, const float *taps, int radius)
{
    const int count = 2 * radius + 1;
    if (radius < 0 || count > MAX_TAPS)
        return cudaErrorInvalidValue;
    if (width == 0 || height == 0)
        return cudaSuccess;

    NppStreamContext context;
    const float *d_taps = NULL;
    cudaError_t status = npp_context(&context);
    if (status == cudaSuccess)
        status = upload_taps(taps, count, &d_taps);
    if (status != cudaSuccess)
        return status;

    const int pitch = width * (int)sizeof(float);
    const NppiSize size = {width, height};
    const NppiPoint origin = {0, 0};
    NppStatus filtered =
        nppiFilterRowBorder_32f_C1R_Ctx(d_in, pitch, size, origin, d_scratch, pitch, size, d_taps,
                                        count, radius, NPP_BORDER_REPLICATE, context);
    if (filtered >= NPP_SUCCESS) // above it are warnings
        filtered = nppiFilterColumnBorder_32f_C1R_Ctx(d_scratch, pitch, size, origin, d_out, pitch,
                                                      size, d_taps, count, radius,
                                                      NPP_BORDER_REPLICATE, context);
    return filtered < NPP_SUCCESS ? cudaErrorUnknown : cudaSuccess;
}
