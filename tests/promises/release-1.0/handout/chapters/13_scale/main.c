// Chapter 13's driver: scales one number.
#include "cuda_check.h"
#include "scale.h"

#include <stdio.h>

int main(void)
{
    float value = 7;
    float *d_pair = NULL;
    const bool ok = CUDA_OK(cudaMalloc((void **)&d_pair, 2 * sizeof value)) &&
                    CUDA_OK(cudaMemcpy(d_pair, &value, sizeof value, cudaMemcpyHostToDevice)) &&
                    CUDA_OK(scale(d_pair, d_pair + 1, 1, 6)) &&
                    CUDA_OK(cudaMemcpy(&value, d_pair + 1, sizeof value, cudaMemcpyDeviceToHost));
    cudaFree(d_pair);
    printf("6 times 7 is %g\n", value);
    return ok ? 0 : 1;
}
