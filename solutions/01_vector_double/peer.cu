// Chapter 1 by NVIDIA's library: cub::DeviceTransform, or Thrust where CUB is too old to have it.
#include "vector_double.h"

#include <cub/version.cuh>
#include <thrust/copy.h>
#include <thrust/device_vector.h>

struct Twice {
    __device__ int operator()(int value) const
    {
        return 2 * value;
    }
};

#if CUB_VERSION >= 200800
#include <cub/device/device_transform.cuh>

// CUB may choose its tile size at the first call and keep it, so that call should be a large one.
cudaError_t vector_double(const int *d_in, int *d_out, size_t n)
{
    return cub::DeviceTransform::Transform(d_in, d_out, (int64_t)n, Twice());
}
#else
#include <thrust/execution_policy.h>
#include <thrust/transform.h>

cudaError_t vector_double(const int *d_in, int *d_out, size_t n)
{
    thrust::transform(thrust::cuda::par_nosync, d_in, d_in + n, d_out, Twice());
    return cudaGetLastError();
}
#endif

cudaError_t vector_double_host(const int *in, int *out, size_t n)
{
    thrust::device_vector<int> values(in, in + n);
    int *d_values = thrust::raw_pointer_cast(values.data());
    const cudaError_t status = vector_double(d_values, d_values, n);
    if (status == cudaSuccess)
        thrust::copy(values.begin(), values.end(), out);
    return status;
}
