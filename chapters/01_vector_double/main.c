// Chapter 1's driver: plain C that doubles an array through the CUDA library beside it.
#include "cuda_check.h"
#include "timing.h"
#include "vector_double.h"

#include <stdio.h>
#include <stdlib.h>

enum { DEMO_COUNT = 10007, SHOWN_COUNT = 8, TIMED_COUNT = 1 << 25 };

static void print_ends(const char *name, const int *values)
{
    printf("  %-3s =", name);
    for (int i = 0; i < SHOWN_COUNT; i++)
        printf(" %3d", values[i]);
    printf(" ... %d\n", values[DEMO_COUNT - 1]);
}

static bool double_host_array(void)
{
    static int in[DEMO_COUNT];
    static int out[DEMO_COUNT];
    for (int i = 0; i < DEMO_COUNT; i++)
        in[i] = i + 1;

    if (!CUDA_OK(vector_double_host(in, out, DEMO_COUNT)))
        return false;

    print_ends("in", in);
    print_ends("out", out);
    for (int i = 0; i < DEMO_COUNT; i++) {
        if (out[i] != 2 * in[i]) {
            fprintf(stderr, "out[%d] is %d, and should be %d.\n", i, out[i], 2 * in[i]);
            return false;
        }
    }
    printf("All %d elements are doubled.\n", DEMO_COUNT);
    return true;
}

typedef struct {
    void *d_in;
    void *d_out;
} Arrays;

static cudaError_t double_device_array(void *context)
{
    const Arrays *arrays = context;
    return vector_double(arrays->d_in, arrays->d_out, TIMED_COUNT);
}

static bool show_bandwidth(void)
{
    const size_t bytes = TIMED_COUNT * sizeof(int);
    Arrays arrays = {0};
    printf("%d elements that are already on the device:\n", TIMED_COUNT);
    const bool ok =
        CUDA_OK(cudaMalloc(&arrays.d_in, bytes)) && CUDA_OK(cudaMalloc(&arrays.d_out, bytes)) &&
        CUDA_OK(cudaMemset(arrays.d_in, 1, bytes)) &&
        CUDA_OK(print_bandwidth("vector_double", double_device_array, &arrays, 2 * bytes));
    cudaFree(arrays.d_in);
    cudaFree(arrays.d_out);
    return ok;
}

int main(void)
{
    const bool ok =
        CUDA_OK(print_device()) && double_host_array() && (gpu_is_simulated() || show_bandwidth());
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
