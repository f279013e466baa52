// The clock, and the device whose times it tells. The timers are in stopwatch.c.
#include "timing.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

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

double gigabytes_per_second(double bytes, double ms)
{
    return bytes / ms / 1e6;
}
