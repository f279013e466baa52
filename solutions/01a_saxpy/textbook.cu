// Step 1a, as the lesson teaches it.
__global__ void scale_and_add(float a, const float *x, float *y, size_t n)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = a * x[i] + y[i];
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n)
{
    const size_t bytes = n * sizeof(float);
    float *d_x = NULL, *d_y = NULL;
    cudaError_t status = cudaMalloc(&d_x, bytes);
    if (status == cudaSuccess)
        status = cudaMalloc(&d_y, bytes);
    if (status == cudaSuccess)
        status = cudaMemcpy(d_x, x, bytes, cudaMemcpyHostToDevice);
    if (status == cudaSuccess) // the kernel reads y as well as writing it
        status = cudaMemcpy(d_y, y, bytes, cudaMemcpyHostToDevice);
    if (status == cudaSuccess) {
        scale_and_add<<<(unsigned)((n + 255) / 256), 256>>>(a, d_x, d_y, n);
        status = cudaGetLastError();
    }
    if (status == cudaSuccess) // this copy waits for the kernel
        status = cudaMemcpy(y, d_y, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_x);
    cudaFree(d_y);
    return status;
}
