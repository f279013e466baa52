// Takes two of chapter 6's handles through their whole lives, in the child process.
#include "linking.h"
#include "trials.h"

#include <string.h>

// The order of the buffers in cases.c: the points, then a pair for each handle.
enum { X, COEFFICIENTS, Y = COEFFICIENTS + 2 };
enum { HANDLES = 2 };

// The order of `broken_promises` in cases.c.
enum { HANDLE_IS_LEFT = BROKEN_PROMISE, ERROR_IS_KEPT };

static int create(Polynomial **handle, const float *coefficients, int count)
{
    static char not_a_polynomial;
    *handle = (Polynomial *)&not_a_polynomial;
    const cudaError_t status = polynomial_create(handle, coefficients, count);
    // Only an allocation can fail and be made up for in another way.
    const cudaError_t last = cudaPeekAtLastError();
    if (status == cudaSuccess && last != cudaSuccess && last != cudaErrorMemoryAllocation) {
        polynomial_destroy(*handle);
        return ERROR_IS_KEPT;
    }
    const bool has_failed = status != cudaSuccess && status != cudaErrorNotYetImplemented;
    return has_failed && *handle != NULL ? HANDLE_IS_LEFT : (int)status;
}

int chapter_call(const Call *call)
{
    const size_t n = (size_t)call->sizes[0];
    const int count = (int)call->sizes[1];
    Polynomial *handles[HANDLES] = {NULL, NULL};
    int status = cudaSuccess;

    // Both are made before either is used, from one array, so each must keep a copy of its own.
    float coefficients[POLYNOMIAL_MAX_COEFFICIENTS];
    int made = 0;
    while (made < HANDLES && status == cudaSuccess) {
        memcpy(coefficients, call->buffers[COEFFICIENTS + made], (size_t)count * sizeof(float));
        status = create(&handles[made], coefficients, count);
        made += status == cudaSuccess;
    }
    // The first is used again after the second, to show that using a handle does not spend it.
    for (int use = 0; use <= HANDLES && status == cudaSuccess; use++) {
        const int i = use % HANDLES;
        status = (int)polynomial_evaluate(handles[i], call->buffers[X], call->buffers[Y + i], n);
        if (status == cudaSuccess)
            status = (int)cudaDeviceSynchronize();
    }
    for (int i = 0; i < made; i++) {
        const cudaError_t destroyed = polynomial_destroy(handles[i]);
        if (status == cudaSuccess)
            status = (int)destroyed;
    }
    return status == cudaSuccess ? (int)polynomial_destroy(NULL) : status;
}
