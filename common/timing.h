/// \file
/// Times work on the CPU and the GPU, for the chapters' drivers.
#pragma once

#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/// True on the simulator. Its clock says nothing about a GPU, and it runs only a few million
/// threads a second, so a driver then prints no GPU time and keeps its work small.
bool gpu_is_simulated(void);

/// Prints the device's name, and on the simulator why no times follow.
cudaError_t print_device(void);

/// The wall clock, in milliseconds from an arbitrary start.
double now_ms(void);

/// Something to time. It may leave kernels running when it returns.
typedef cudaError_t Work(void *context);

/// The median milliseconds of several runs of `work`, after one to warm up. Each run lasts until
/// the whole device is idle. Stops at the first error.
cudaError_t time_on_gpu(Work *work, void *context, double *ms);

/// The same for work that does not use the device.
cudaError_t time_on_cpu(Work *work, void *context, double *ms);

double gigabytes_per_second(double bytes, double ms);

/// Times `work`, which reads and writes `bytes_moved` in all, and prints its bandwidth beside that
/// of a plain device copy that moves as much. On the simulator it does nothing.
cudaError_t print_bandwidth(const char *name, Work *work, void *context, size_t bytes_moved);

#ifdef __cplusplus
}
#endif
