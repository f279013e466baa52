// Chapter 0's driver: launches a small grid, and prints what each block wrote.
// Run it with no arguments, or with BLOCKS THREADS_PER_BLOCK.
#include "cuda_check.h"
#include "first_launch.h"
#include "timing.h"

#include <stdio.h>
#include <stdlib.h>

// The limit on threads is past the card's, so that you can see a launch being refused.
enum { MOST_BLOCKS = 1000, MOST_THREADS = 2048, SHOWN_BLOCKS = 16, SHOWN_THREADS = 12 };

// 0 unless the text is a number from 1 to `most`.
static int parse_count(const char *text, int most)
{
    char *end = NULL;
    const long value = strtol(text, &end, 10);
    return *end == '\0' && value >= 1 && value <= most ? (int)value : 0;
}

static void print_grid(const int *values, int blocks, int threads)
{
    for (int block = 0; block < blocks && block < SHOWN_BLOCKS; block++) {
        printf("  block %2d:", block);
        for (int thread = 0; thread < threads && thread < SHOWN_THREADS; thread++)
            printf(" %4d", values[block * threads + thread]);
        puts(threads > SHOWN_THREADS ? " ..." : "");
    }
    if (blocks > SHOWN_BLOCKS)
        puts("  ...");
}

static bool launch(int *values, int blocks, int threads)
{
    const size_t bytes = (size_t)blocks * (size_t)threads * sizeof(int);
    int *d_values = NULL;
    bool ok = false;
    if (!CUDA_OK(cudaMalloc((void **)&d_values, bytes)))
        goto done;
    if (!CUDA_OK(cudaMemset(d_values, 0xff, bytes)))
        goto done;
    if (!CUDA_OK(first_launch(d_values, blocks, threads))) // was the launch accepted?
        goto done;
    if (!CUDA_OK(cudaDeviceSynchronize())) // did the kernel run without a fault?
        goto done;
    ok = CUDA_OK(cudaMemcpy(values, d_values, bytes, cudaMemcpyDeviceToHost));
done:
    cudaFree(d_values);
    return ok;
}

int main(int argc, char **argv)
{
    const int blocks = argc == 3 ? parse_count(argv[1], MOST_BLOCKS) : 3;
    const int threads = argc == 3 ? parse_count(argv[2], MOST_THREADS) : 4;
    if ((argc != 1 && argc != 3) || blocks == 0 || threads == 0) {
        fprintf(stderr, "Give BLOCKS (1 to %d) and THREADS_PER_BLOCK (1 to %d), or neither.\n",
                MOST_BLOCKS, MOST_THREADS);
        return EXIT_FAILURE;
    }
    if (!CUDA_OK(print_device()))
        return EXIT_FAILURE;

    static int values[MOST_BLOCKS * MOST_THREADS];
    printf("%d blocks of %d threads (-1 marks an element that no thread wrote):\n", blocks,
           threads);
    if (!launch(values, blocks, threads))
        return EXIT_FAILURE;
    print_grid(values, blocks, threads);
    return EXIT_SUCCESS;
}
