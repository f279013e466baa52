// Three faulty kernels, outside the folder of the file that launches them.
#pragma once

static __global__ void past_the_end(int *out)
{
    out[threadIdx.x + 1] = 1;
}

static __global__ void unset_shared(int *out)
{
    __shared__ int slots[64];
    if (threadIdx.x < 32)
        slots[threadIdx.x] = 1;
    __syncthreads();
    out[threadIdx.x] = slots[threadIdx.x];
}

static __global__ void no_barrier(int *out)
{
    __shared__ int slots[64];
    slots[threadIdx.x] = (int)threadIdx.x;
    __threadfence_block(); // mistaken for __syncthreads
    out[threadIdx.x] = slots[63 - threadIdx.x];
}
