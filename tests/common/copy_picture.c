// A driver that changes nothing: `copy_picture [IN OUT]` takes an image through all of common/.
#include "host_runtime.h"
#include "planes.h"
#include "sim/card.h"

#include <stdlib.h>

static cudaError_t copy(const Planes *planes)
{
    const size_t bytes = (size_t)planes->width * (size_t)planes->height * sizeof(float);
    return cudaMemcpy(planes->d_out, planes->d_in, bytes, cudaMemcpyDeviceToDevice);
}

int main(int argc, char **argv)
{
    host_runtime.device_name = SIM_DEVICE_NAME; // so that nothing is timed
    const PlaneDriver driver = {.name = "copy", .work = copy};
    return planes_run(&driver, argc, argv) ? EXIT_SUCCESS : EXIT_FAILURE;
}
