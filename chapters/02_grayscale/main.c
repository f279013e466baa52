// Chapter 2's driver: converts an image, and on a real card races the GPU against the CPU.
// Run it with IN OUT, or with no arguments for a test card.
#include "cuda_check.h"
#include "grayscale.h"
#include "picture.h"
#include "stopwatch.h"
#include "timing.h"

#include <stdio.h>
#include <stdlib.h>

enum { SMALLEST_SIDE = 16, LARGEST_SIDE = 4096 };

// An image and its result, on both sides of the bus.
typedef struct {
    const Picture *colour; // borrowed
    Picture gray;
    uint8_t *d_bgr;
    uint8_t *d_gray;
} Job;

static bool job_create(Job *job, const Picture *colour)
{
    *job = (Job){.colour = colour};
    if (!picture_create(&job->gray, colour->width, colour->height, PICTURE_GRAY))
        return false;
    if (!CUDA_OK(cudaMalloc((void **)&job->d_bgr, picture_bytes(colour))))
        return false;
    return CUDA_OK(cudaMalloc((void **)&job->d_gray, picture_bytes(&job->gray)));
}

static void job_destroy(Job *job)
{
    picture_destroy(&job->gray);
    cudaFree(job->d_bgr);
    cudaFree(job->d_gray);
}

static void convert_on_cpu(const Job *job)
{
    const uint8_t *bgr = job->colour->pixels;
    uint8_t *gray = job->gray.pixels;
    const size_t area = picture_area(job->colour);
    for (size_t i = 0; i < area; i++, bgr += PICTURE_BGR)
        gray[i] = (uint8_t)((114 * bgr[0] + 587 * bgr[1] + 299 * bgr[2] + 500) / 1000);
}

static cudaError_t convert_on_device(const Job *job)
{
    return grayscale(job->d_bgr, job->d_gray, job->colour->width, job->colour->height);
}

static cudaError_t convert_with_transfers(const Job *job)
{
    cudaError_t status = cudaMemcpy(job->d_bgr, job->colour->pixels, picture_bytes(job->colour),
                                    cudaMemcpyHostToDevice);
    if (status == cudaSuccess)
        status = convert_on_device(job);
    if (status == cudaSuccess)
        status = cudaDeviceSynchronize();
    if (status == cudaSuccess)
        status = cudaMemcpy(job->gray.pixels, job->d_gray, picture_bytes(&job->gray),
                            cudaMemcpyDeviceToHost);
    return status;
}

typedef struct {
    double cpu_ms;
    double kernel_ms;
    double with_transfers_ms;
} Times;

static bool race(const Job *job, Times *times)
{
    Stopwatch cpu = {.is_for_cpu = true};
    while (stopwatch_next(&cpu))
        convert_on_cpu(job);
    if (!CUDA_OK(stopwatch_read(&cpu, &times->cpu_ms)))
        return false;

    Stopwatch with_transfers = {0};
    while (stopwatch_next(&with_transfers))
        with_transfers.status = convert_with_transfers(job);
    if (!CUDA_OK(stopwatch_read(&with_transfers, &times->with_transfers_ms)))
        return false;

    Stopwatch kernel = {0};
    while (stopwatch_next(&kernel))
        kernel.status = convert_on_device(job);
    return CUDA_OK(stopwatch_read(&kernel, &times->kernel_ms));
}

static bool race_on_test_card(int side, Times *times)
{
    Picture card;
    if (!picture_generate(&card, side, side))
        return false;
    Job job;
    bool ok = job_create(&job, &card);
    if (ok)
        ok = race(&job, times);
    job_destroy(&job);
    picture_destroy(&card);
    return ok;
}

static bool race_on_image(const Job *job, double first_call_ms)
{
    Times times;
    if (!race(job, &times))
        return false;
    printf("\nThis image, %d x %d:\n", job->colour->width, job->colour->height);
    printf("  CPU, one core        %10.3f ms\n", times.cpu_ms);
    printf("  GPU, first call      %10.3f ms   with warm-up: starting CUDA, loading the kernel\n",
           first_call_ms);
    printf("  GPU, with transfers  %10.3f ms   %.2f times the CPU's speed\n",
           times.with_transfers_ms, times.cpu_ms / times.with_transfers_ms);
    printf("  GPU, kernel only     %10.3f ms   %.2f times the CPU's speed\n", times.kernel_ms,
           times.cpu_ms / times.kernel_ms);
    return true;
}

// Keeps the first side of an unbroken run of wins, or 0.
static int first_winning_side(int so_far, int side, bool wins)
{
    if (!wins)
        return 0;
    return so_far ? so_far : side;
}

static void print_break_even(const char *how, int side)
{
    if (side)
        printf("%s, the GPU wins from %d x %d.\n", how, side, side);
    else
        printf("%s, the CPU still wins at %d x %d.\n", how, LARGEST_SIDE, LARGEST_SIDE);
}

static bool find_break_even(void)
{
    printf("\n  %-11s %12s %20s %18s\n", "size", "CPU ms", "with transfers ms", "kernel only ms");
    int kernel_wins_from = 0;
    int transfers_win_from = 0;
    for (int side = SMALLEST_SIDE; side <= LARGEST_SIDE; side *= 2) {
        Times times;
        if (!race_on_test_card(side, &times))
            return false;
        printf("  %4d x %-4d %12.4f %20.4f %18.4f\n", side, side, times.cpu_ms,
               times.with_transfers_ms, times.kernel_ms);
        kernel_wins_from =
            first_winning_side(kernel_wins_from, side, times.kernel_ms < times.cpu_ms);
        transfers_win_from =
            first_winning_side(transfers_win_from, side, times.with_transfers_ms < times.cpu_ms);
    }
    print_break_even("Without transfers", kernel_wins_from);
    print_break_even("With transfers", transfers_win_from);
    return true;
}

static bool convert(Job *job, const Picture *colour, int argc, char **argv)
{
    // The clock starts before the first CUDA call, because that is the one that starts CUDA.
    const double start = now_ms();
    if (!CUDA_OK(print_device()))
        return false;
    if (!job_create(job, colour))
        return false;
    if (!CUDA_OK(convert_with_transfers(job)))
        return false;
    const double first_call_ms = now_ms() - start;

    if (!picture_to_arguments(&job->gray, argc, argv))
        return false;
    if (gpu_is_simulated())
        return true;
    if (!race_on_image(job, first_call_ms))
        return false;
    return find_break_even();
}

int main(int argc, char **argv)
{
    Picture colour;
    if (!picture_from_arguments(&colour, argc, argv))
        return EXIT_FAILURE;
    Job job = {0};
    const bool ok = convert(&job, &colour, argc, argv);
    job_destroy(&job);
    picture_destroy(&colour);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
