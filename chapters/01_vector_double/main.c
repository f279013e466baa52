// Chapter 1's driver: plain C that doubles an array through the CUDA library beside it.
#include "cuda_check.h"
#include "stopwatch.h"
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

static bool show_bandwidth(void)
{
    const size_t bytes = TIMED_COUNT * sizeof(int);
    int *d_in = NULL;
    int *d_out = NULL;
    bool ok = false;
    printf("%d elements that are already on the device:\n", TIMED_COUNT);
    if (!CUDA_OK(cudaMalloc((void **)&d_in, bytes)))
        goto done;
    if (!CUDA_OK(cudaMalloc((void **)&d_out, bytes)))
        goto done;
    if (!CUDA_OK(cudaMemset(d_in, 1, bytes)))
        goto done;

    Stopwatch watch = {0};
    while (stopwatch_next(&watch))
        watch.status = vector_double(d_in, d_out, TIMED_COUNT);
    ok = CUDA_OK(stopwatch_print_bandwidth(&watch, "vector_double", 2 * bytes));
done:
    cudaFree(d_in);
    cudaFree(d_out);
    return ok;
}

int main(void)
{
    if (!CUDA_OK(print_device()))
        return EXIT_FAILURE;
    if (!double_host_array())
        return EXIT_FAILURE;
    if (gpu_is_simulated())
        return EXIT_SUCCESS;
    return show_bandwidth() ? EXIT_SUCCESS : EXIT_FAILURE;
}
