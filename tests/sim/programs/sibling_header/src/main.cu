// Its header is the user's, wherever it lies. See tests/cards/compiling.sh.
#include "../include/kernels.cuh"

int main()
{
    int *d_out, out[64];
    cudaMalloc(&d_out, sizeof out);
    past_the_end<<<1, 64>>>(d_out);
    unset_shared<<<1, 64>>>(d_out);
    cudaMemcpy(out, d_out, sizeof out, cudaMemcpyDeviceToHost);
    no_barrier<<<1, 64>>>(d_out);
    return cudaFree(d_out);
}
