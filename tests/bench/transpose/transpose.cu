// The simulator's benchmark: a tiled transpose of WIDTH x HEIGHT floats. transpose.cl is the same
// kernel for Oclgrind. The parent process holds the simulated card, so this prints the processor
// time that the launch costs the parent, in microseconds, and the parent's peak memory in KiB.
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <string>
#include <unistd.h>
#include <vector>

enum { TILE = 32, ROWS = 8 };

__global__ void transpose(const float *in, float *out, int width, int height)
{
    __shared__ float tile[TILE][TILE + 1];
    const int left = (int)blockIdx.x * TILE, top = (int)blockIdx.y * TILE;
    const int x = (int)threadIdx.x;
    for (int y = (int)threadIdx.y; y < TILE; y += ROWS)
        if (left + x < width && top + y < height)
            tile[y][x] = in[(top + y) * width + left + x];
    __syncthreads();
    for (int y = (int)threadIdx.y; y < TILE; y += ROWS)
        if (top + x < height && left + y < width)
            out[(left + y) * height + top + x] = tile[x][y];
}

static long long parent_microseconds()
{
    clockid_t clock;
    timespec used = {};
    if (clock_getcpuclockid(getppid(), &clock) == 0)
        clock_gettime(clock, &used);
    return used.tv_sec * 1000000LL + used.tv_nsec / 1000;
}

static long parent_peak_kib()
{
    std::ifstream status("/proc/" + std::to_string(getppid()) + "/status");
    long kib = 0;
    for (std::string word; status >> word;)
        if (word == "VmHWM:")
            status >> kib;
    return kib;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    const int width = (int)strtol(argv[1], nullptr, 10);
    const int height = (int)strtol(argv[2], nullptr, 10);
    std::vector<float> values((size_t)width * height);
    const size_t bytes = values.size() * sizeof(float);
    for (size_t i = 0; i < values.size(); i++)
        values[i] = (float)i;
    float *d_in, *d_out;
    cudaMalloc(&d_in, bytes);
    cudaMalloc(&d_out, bytes);
    cudaMemcpy(d_in, values.data(), bytes, cudaMemcpyHostToDevice);

    const long long start = parent_microseconds();
    transpose<<<dim3(width / TILE, height / TILE), dim3(TILE, ROWS)>>>(d_in, d_out, width, height);
    cudaDeviceSynchronize();
    const long long elapsed = parent_microseconds() - start;

    cudaMemcpy(values.data(), d_out, bytes, cudaMemcpyDeviceToHost);
    for (size_t i = 0; i < values.size(); i++) {
        const size_t source = i % height * width + i / height;
        if (values[i] != (float)source)
            return 1;
    }
    printf("%lld %ld\n", elapsed, parent_peak_kib());
    cudaFree(d_in);
    cudaFree(d_out);
}
