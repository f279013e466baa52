// The smallest program that needs the whole toolchain. It prints, as key=value lines, what it
// learns of the runtime, the driver and the card.
#include <cuda_runtime.h>
#include <stdio.h>

__global__ void do_nothing()
{
}

static cudaError_t describe_card()
{
    int count = 0; // with no driver, cudaGetDeviceCount leaves it unwritten
    cudaError_t status = cudaGetDeviceCount(&count);
    if (status != cudaSuccess)
        return status;
    if (count == 0)
        return cudaErrorNoDevice;

    cudaDeviceProp card;
    status = cudaGetDeviceProperties(&card, 0);
    if (status != cudaSuccess)
        return status;
    printf("card=%s\ncapability=%d%d\n", card.name, card.major, card.minor);

    do_nothing<<<1, 1>>>();
    status = cudaGetLastError();
    return status != cudaSuccess ? status : cudaDeviceSynchronize();
}

int main()
{
    int runtime = 0;
    int driver = 0;
    cudaRuntimeGetVersion(&runtime);
    cudaDriverGetVersion(&driver);
    printf("runtime=%d\ndriver=%d\n", runtime, driver);

    const cudaError_t status = describe_card();
    printf("status=%s\nwords=%s\n", cudaGetErrorName(status), cudaGetErrorString(status));
    return 0;
}
