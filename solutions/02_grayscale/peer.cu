// Chapter 2 by NVIDIA's library: nppiColorToGray.
#include "grayscale.h"

#include "../npp_context.h"

#include <nppi_color_conversion.h>

cudaError_t grayscale(const uint8_t *d_bgr, uint8_t *d_gray, int width, int height)
{
    if (width == 0 || height == 0)
        return cudaSuccess;

    NppStreamContext context;
    const cudaError_t status = npp_context(&context);
    if (status != cudaSuccess)
        return status;

    const Npp32f weights[3] = {0.114f, 0.587f, 0.299f};
    const NppiSize size = {width, height};
    const NppStatus converted =
        nppiColorToGray_8u_C3C1R_Ctx(d_bgr, 3 * width, d_gray, width, size, weights, context);
    return converted < NPP_SUCCESS ? cudaErrorUnknown : cudaSuccess; // above it are warnings
}
