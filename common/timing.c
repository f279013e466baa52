// Times work by the wall clock, which also counts work on streams that the caller cannot see.
#include "timing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { TIMED_RUNS = 9 };

static const char SIMULATOR_NAME[] = "Workbook simulator";

static cudaError_t describe_device(struct cudaDeviceProp *properties)
{
    int device = 0;
    const cudaError_t status = cudaGetDevice(&device);
    return status == cudaSuccess ? cudaGetDeviceProperties(properties, device) : status;
}

bool gpu_is_simulated(void)
{
    struct cudaDeviceProp properties;
    return describe_device(&properties) == cudaSuccess &&
           strncmp(properties.name, SIMULATOR_NAME, strlen(SIMULATOR_NAME)) == 0;
}

cudaError_t print_device(void)
{
    struct cudaDeviceProp properties;
    const cudaError_t status = describe_device(&properties);
    if (status == cudaSuccess)
        printf("Device: %s%s\n", properties.name,
               gpu_is_simulated() ? ". GPU times need a real card, so none are shown." : "");
    return status;
}

double now_ms(void)
{
    struct timespec now = {0};
    timespec_get(&now, TIME_UTC);
    // Counting from the first call leaves the double enough digits for the nanoseconds.
    static time_t first_second;
    if (first_second == 0)
        first_second = now.tv_sec;
    return difftime(now.tv_sec, first_second) * 1e3 + (double)now.tv_nsec / 1e6;
}

static int compare_times(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

static cudaError_t median_time(Work *work, void *context, bool uses_device, double *ms)
{
    double times[1 + TIMED_RUNS];
    for (int run = 0; run <= TIMED_RUNS; run++) {
        const double start = now_ms();
        cudaError_t status = work(context);
        // A launch returns at once. Without this wait, only the launch would be timed.
        if (status == cudaSuccess && uses_device)
            status = cudaDeviceSynchronize();
        if (status != cudaSuccess)
            return status;
        times[run] = now_ms() - start;
    }
    double *warm_times = times + 1;
    qsort(warm_times, TIMED_RUNS, sizeof times[0], compare_times);
    *ms = warm_times[TIMED_RUNS / 2];
    return cudaSuccess;
}

cudaError_t time_on_gpu(Work *work, void *context, double *ms)
{
    return median_time(work, context, true, ms);
}

cudaError_t time_on_cpu(Work *work, void *context, double *ms)
{
    return median_time(work, context, false, ms);
}

double gigabytes_per_second(double bytes, double ms)
{
    return bytes / ms / 1e6;
}

typedef struct {
    void *d_from;
    void *d_to;
    size_t bytes;
} Copy;

static cudaError_t run_copy(void *context)
{
    const Copy *copy = context;
    return cudaMemcpy(copy->d_to, copy->d_from, copy->bytes, cudaMemcpyDeviceToDevice);
}

static cudaError_t time_copy(size_t bytes, double *ms)
{
    Copy copy = {.bytes = bytes};
    cudaError_t status = cudaMalloc(&copy.d_from, bytes);
    if (status == cudaSuccess)
        status = cudaMalloc(&copy.d_to, bytes);
    if (status == cudaSuccess)
        status = cudaMemset(copy.d_from, 1, bytes);
    if (status == cudaSuccess)
        status = time_on_gpu(run_copy, &copy, ms);
    cudaFree(copy.d_from);
    cudaFree(copy.d_to);
    return status;
}

cudaError_t print_bandwidth(const char *name, Work *work, void *context, size_t bytes_moved)
{
    if (gpu_is_simulated())
        return cudaSuccess;
    double work_ms = 0;
    double copy_ms = 0;
    cudaError_t status = time_on_gpu(work, context, &work_ms);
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
