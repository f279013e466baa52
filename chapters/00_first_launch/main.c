// Chapter 0's driver: launches a small grid, and prints what each block wrote.
// Run it with no arguments, or with BLOCKS THREADS_PER_BLOCK.
#include "cuda_check.h"
#include "first_launch.h"
#include "timing.h"

#include <stdio.h>
#include <stdlib.h>

// The limit on threads is past the card's, so that you can see a launch being refused.
enum { MOST_BLOCKS = 1000, MOST_THREADS = 2048, SHOWN_BLOCKS = 16, SHOWN_THREADS = 12 };

static bool parse_count(const char *text, int most, int *count)
{
    char *end = NULL;
    const long value = strtol(text, &end, 10);
    if (end == text || *end != '\0' || value < 1 || value > most)
        return false;
    *count = (int)value;
    return true;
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

static bool launch_and_print(int blocks, int threads)
{
    const size_t bytes = (size_t)blocks * (size_t)threads * sizeof(int);
    int *values = malloc(bytes);
    if (!values) {
        fputs("Out of memory.\n", stderr);
        return false;
    }
    printf("%d blocks of %d threads (-1 marks an element that no thread wrote):\n", blocks,
           threads);

    int *d_values = NULL;
    const bool ok = CUDA_OK(cudaMalloc((void **)&d_values, bytes)) &&
                    CUDA_OK(cudaMemset(d_values, 0xff, bytes)) &&
                    CUDA_OK(first_launch(d_values, blocks, threads)) && // was the launch accepted?
                    CUDA_OK(cudaDeviceSynchronize()) && // did the kernel run without a fault?
                    CUDA_OK(cudaMemcpy(values, d_values, bytes, cudaMemcpyDeviceToHost));
    if (ok)
        print_grid(values, blocks, threads);
    cudaFree(d_values);
    free(values);
    return ok;
}

int main(int argc, char **argv)
{
    int blocks = 3;
    int threads = 4;
    if (argc != 1 && !(argc == 3 && parse_count(argv[1], MOST_BLOCKS, &blocks) &&
                       parse_count(argv[2], MOST_THREADS, &threads))) {
        fprintf(stderr, "Give BLOCKS (1 to %d) and THREADS_PER_BLOCK (1 to %d), or neither.\n",
                MOST_BLOCKS, MOST_THREADS);
        return EXIT_FAILURE;
    }
    return CUDA_OK(print_device()) && launch_and_print(blocks, threads) ? EXIT_SUCCESS
                                                                        : EXIT_FAILURE;
}
