__global__ void greet(int *out)
{
    out[threadIdx.x] = 1;
}

int main()
{
    int *out;
    cudaMalloc(&out, 3 * sizeof *out);
    greet<<<1, 4>>>(out);
    cudaFree(out);
}
