// Prints the first GPU's free bytes, its name and its limits, or why no GPU can be used. It is a
// program of its own so that the grader never loads the driver.
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    struct cudaDeviceProp properties;
    size_t free_bytes = 0;
    size_t total_bytes = 0;
    cudaError_t error = cudaGetDeviceProperties(&properties, 0);
    if (error == cudaSuccess)
        error = cudaMemGetInfo(&free_bytes, &total_bytes);
    if (error != cudaSuccess) {
        puts(cudaGetErrorName(error));
        return EXIT_FAILURE;
    }
    printf("%zu %s\n", free_bytes, properties.name);
    printf("%d %d %d %zu %zu %zu\n", properties.multiProcessorCount,
           properties.maxThreadsPerMultiProcessor, properties.maxBlocksPerMultiProcessor,
           properties.sharedMemPerMultiprocessor, properties.reservedSharedMemPerBlock,
           total_bytes >> 20);
    return EXIT_SUCCESS;
}
