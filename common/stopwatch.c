// Times work by the wall clock, which also counts work on streams that the caller cannot see.
#include "stopwatch.h"

#include "timing.h"

#include <stdio.h>
#include <stdlib.h>

bool stopwatch_next(Stopwatch *watch)
{
    if (watch->runs > 0) {
        // A launch returns at once. Without this wait, only the launch would be timed.
        if (watch->status == cudaSuccess && !watch->is_for_cpu)
            watch->status = cudaDeviceSynchronize();
        watch->times_ms[watch->runs - 1] = now_ms() - watch->start_ms;
    }
    if (watch->status != cudaSuccess || watch->runs == STOPWATCH_RUNS)
        return false;
    watch->runs++;
    watch->start_ms = now_ms();
    return true;
}

static int compare_times(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

cudaError_t stopwatch_read(const Stopwatch *watch, double *ms)
{
    enum { WARM_RUNS = STOPWATCH_RUNS - 1 };
    if (watch->status != cudaSuccess)
        return watch->status;
    Stopwatch sorted = *watch;
    double *warm_times = sorted.times_ms + 1;
    qsort(warm_times, WARM_RUNS, sizeof *warm_times, compare_times);
    *ms = warm_times[WARM_RUNS / 2];
    return cudaSuccess;
}

static cudaError_t time_copy(size_t bytes, double *ms)
{
    void *d_from = NULL;
    void *d_to = NULL;
    Stopwatch watch = {.status = cudaMalloc(&d_from, bytes)};
    if (watch.status == cudaSuccess)
        watch.status = cudaMalloc(&d_to, bytes);
    if (watch.status == cudaSuccess)
        watch.status = cudaMemset(d_from, 1, bytes);
    while (stopwatch_next(&watch))
        watch.status = cudaMemcpy(d_to, d_from, bytes, cudaMemcpyDeviceToDevice);
    cudaFree(d_from);
    cudaFree(d_to);
    return stopwatch_read(&watch, ms);
}

cudaError_t stopwatch_print_bandwidth(const Stopwatch *watch, const char *name, size_t bytes_moved)
{
    double work_ms = 0;
    double copy_ms = 0;
    cudaError_t status = stopwatch_read(watch, &work_ms);
    // A copy moves each byte twice: one read and one write.
    if (status == cudaSuccess)
        status = time_copy(bytes_moved / 2, &copy_ms);
    if (status != cudaSuccess)
        return status;
    printf("  %-22s %9.3f ms %8.1f GB/s\n", "plain copy", copy_ms,
           gigabytes_per_second((double)bytes_moved, copy_ms));
    printf("  %-22s %9.3f ms %8.1f GB/s   %.0f%% of the copy's bandwidth\n", name, work_ms,
           gigabytes_per_second((double)bytes_moved, work_ms), 100 * copy_ms / work_ms);
    return cudaSuccess;
}

// The rest are timing.h's, which take the loop's body as a function.

static Stopwatch time_work(Work *work, void *context, bool is_for_cpu)
{
    Stopwatch watch = {.is_for_cpu = is_for_cpu};
    while (stopwatch_next(&watch))
        watch.status = work(context);
    return watch;
}

cudaError_t time_on_gpu(Work *work, void *context, double *ms)
{
    const Stopwatch watch = time_work(work, context, false);
    return stopwatch_read(&watch, ms);
}

cudaError_t time_on_cpu(Work *work, void *context, double *ms)
{
    const Stopwatch watch = time_work(work, context, true);
    return stopwatch_read(&watch, ms);
}

cudaError_t print_bandwidth(const char *name, Work *work, void *context, size_t bytes_moved)
{
    if (gpu_is_simulated())
        return cudaSuccess;
    const Stopwatch watch = time_work(work, context, false);
    return stopwatch_print_bandwidth(&watch, name, bytes_moved);
}
