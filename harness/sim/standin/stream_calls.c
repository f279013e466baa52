// The runtime's functions that can use the default stream. This file is compiled twice: the second
// time, the toolkit's header gives each function the name that it has under
// --default-stream per-thread. Parameters have the toolkit's names.
#include "sim/standin/forward.h"
#include "sim/standin/generated_code.h"

#include <stdio.h>

static const dim3 no_cluster = {0, 0, 0};

static cudaError_t launch(const char *function, const void *kernel, dim3 grid, dim3 block,
                          void **arguments, size_t shared_bytes, cudaStream_t stream,
                          bool is_cooperative, dim3 cluster)
{
    // The run ends here if the kernel never does, and what was printed so far should be seen.
    (void)fflush(stdout);
    const uint64_t words[LINK_ARGUMENTS] = {
        WORD(kernel),   grid.x,    grid.y,          grid.z,       block.x,
        block.y,        block.z,   WORD(arguments), shared_bytes, WORD(stream),
        is_cooperative, cluster.x, cluster.y,       cluster.z};
    return workbook_standin_forward(function, words, workbook_standin_take_launch_site());
}

cudaError_t __cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                               size_t shared_bytes, cudaStream_t stream)
{
    return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}

cudaError_t cudaLaunchKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args,
                             size_t sharedMem, cudaStream_t stream)
{
    return launch(__func__, func, gridDim, blockDim, args, sharedMem, stream, false, no_cluster);
}

cudaError_t cudaLaunchCooperativeKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args,
                                        size_t sharedMem, cudaStream_t stream)
{
    return launch(__func__, func, gridDim, blockDim, args, sharedMem, stream, true, no_cluster);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *func, void **args)
{
    // The other attributes are hints, or let launches overlap.
    bool is_cooperative = false;
    for (unsigned i = 0; i < config->numAttrs; i++)
        if (config->attrs[i].id == cudaLaunchAttributeCooperative)
            is_cooperative = config->attrs[i].val.cooperative;
    return launch(__func__, func, config->gridDim, config->blockDim, args, config->dynamicSmemBytes,
                  config->stream, is_cooperative, workbook_standin_cluster_of(config));
}

cudaError_t cudaGetDriverEntryPoint(const char *symbol, void **funcPtr, unsigned long long flags,
                                    enum cudaDriverEntryPointQueryResult *driverStatus)
{
    (void)flags;
    return workbook_standin_find_driver_function(symbol, funcPtr, (int *)driverStatus);
}

#if CUDART_VERSION >= 12050
cudaError_t cudaGetDriverEntryPointByVersion(const char *symbol, void **funcPtr,
                                             unsigned int cudaVersion, unsigned long long flags,
                                             enum cudaDriverEntryPointQueryResult *driverStatus)
{
    (void)cudaVersion;
    (void)flags;
    return workbook_standin_find_driver_function(symbol, funcPtr, (int *)driverStatus);
}
#endif

static cudaError_t end_callback(void)
{
    return workbook_standin_forward(LINK_CALLBACK_END_FUNCTION, (const uint64_t[LINK_ARGUMENTS]){0},
                                    &(LinkTrace){{0}});
}

// The card does all work as it is issued, so a callback's turn has come at once.
cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t fn, void *userData)
{
    int is_put_by = false;
    const cudaError_t status = FORWARD(WORD(stream), WORD(fn), 0, WORD(userData), WORD(&is_put_by));
    if (status != cudaSuccess || is_put_by)
        return status;
    fn(userData);
    return end_callback();
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                  void *userData, unsigned flags)
{
    const cudaError_t status = FORWARD(WORD(stream), WORD(callback), flags);
    if (status != cudaSuccess)
        return status;
    callback(stream, cudaSuccess, userData);
    return end_callback();
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graphExec, cudaStream_t stream)
{
    (void)fflush(stdout);
    for (;;) {
        LinkHostCall host = {0};
        const cudaError_t status = FORWARD(WORD(graphExec), WORD(stream), WORD(&host));
        if (status != cudaSuccess || !host.function)
            return status;
        ((cudaHostFn_t)host.function)((void *)host.data);
        end_callback();
    }
}

FORWARDED(cudaGraphUpload(cudaGraphExec_t graphExec, cudaStream_t stream), WORD(graphExec),
          WORD(stream))
FORWARDED(cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode),
          WORD(stream), WORD(mode))
FORWARDED(cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *pGraph), WORD(stream),
          WORD(pGraph))

FORWARDED(cudaMemcpy(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind), WORD(dst),
          WORD(src), WORD(count), WORD(kind))
FORWARDED(cudaMemcpyAsync(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind,
                          cudaStream_t stream),
          WORD(dst), WORD(src), WORD(count), WORD(kind), WORD(stream))
FORWARDED(cudaMemcpy2D(void *dst, size_t dpitch, const void *src, size_t spitch, size_t width,
                       size_t height, enum cudaMemcpyKind kind),
          WORD(dst), WORD(dpitch), WORD(src), WORD(spitch), WORD(width), WORD(height), WORD(kind))
FORWARDED(cudaMemcpy2DAsync(void *dst, size_t dpitch, const void *src, size_t spitch, size_t width,
                            size_t height, enum cudaMemcpyKind kind, cudaStream_t stream),
          WORD(dst), WORD(dpitch), WORD(src), WORD(spitch), WORD(width), WORD(height), WORD(kind),
          WORD(stream))
FORWARDED(cudaMemcpy3D(const struct cudaMemcpy3DParms *p), WORD(p))
FORWARDED(cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *p, cudaStream_t stream), WORD(p),
          WORD(stream))
FORWARDED(cudaMemcpyToSymbol(const void *symbol, const void *src, size_t count, size_t offset,
                             enum cudaMemcpyKind kind),
          WORD(symbol), WORD(src), WORD(count), WORD(offset), WORD(kind))
FORWARDED(cudaMemcpyToSymbolAsync(const void *symbol, const void *src, size_t count, size_t offset,
                                  enum cudaMemcpyKind kind, cudaStream_t stream),
          WORD(symbol), WORD(src), WORD(count), WORD(offset), WORD(kind), WORD(stream))
FORWARDED(cudaMemcpyFromSymbol(void *dst, const void *symbol, size_t count, size_t offset,
                               enum cudaMemcpyKind kind),
          WORD(dst), WORD(symbol), WORD(count), WORD(offset), WORD(kind))
FORWARDED(cudaMemcpyFromSymbolAsync(void *dst, const void *symbol, size_t count, size_t offset,
                                    enum cudaMemcpyKind kind, cudaStream_t stream),
          WORD(dst), WORD(symbol), WORD(count), WORD(offset), WORD(kind), WORD(stream))

FORWARDED(cudaMemset(void *devPtr, int value, size_t count), WORD(devPtr), WORD(value), WORD(count))
FORWARDED(cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t stream), WORD(devPtr),
          WORD(value), WORD(count), WORD(stream))
FORWARDED(cudaMemset2D(void *devPtr, size_t pitch, int value, size_t width, size_t height),
          WORD(devPtr), WORD(pitch), WORD(value), WORD(width), WORD(height))
FORWARDED(cudaMemset2DAsync(void *devPtr, size_t pitch, int value, size_t width, size_t height,
                            cudaStream_t stream),
          WORD(devPtr), WORD(pitch), WORD(value), WORD(width), WORD(height), WORD(stream))
FORWARDED(cudaMemset3D(struct cudaPitchedPtr pitchedDevPtr, int value, struct cudaExtent extent),
          WORD(pitchedDevPtr.ptr), WORD(pitchedDevPtr.pitch), WORD(pitchedDevPtr.ysize),
          WORD(value), WORD(extent.width), WORD(extent.height), WORD(extent.depth))
FORWARDED(cudaMemset3DAsync(struct cudaPitchedPtr pitchedDevPtr, int value,
                            struct cudaExtent extent, cudaStream_t stream),
          WORD(pitchedDevPtr.ptr), WORD(pitchedDevPtr.pitch), WORD(pitchedDevPtr.ysize),
          WORD(value), WORD(extent.width), WORD(extent.height), WORD(extent.depth), WORD(stream))

FORWARDED(cudaMallocAsync(void **devPtr, size_t size, cudaStream_t hStream), WORD(devPtr),
          WORD(size), WORD(hStream))
FORWARDED(cudaMallocFromPoolAsync(void **ptr, size_t size, cudaMemPool_t memPool,
                                  cudaStream_t stream),
          WORD(ptr), WORD(size), WORD(stream), WORD(memPool))
FORWARDED(cudaFreeAsync(void *devPtr, cudaStream_t hStream), WORD(devPtr), WORD(hStream))

#if CUDART_VERSION >= 13000
FORWARDED(cudaMemPrefetchAsync(const void *devPtr, size_t count, struct cudaMemLocation location,
                               unsigned flags, cudaStream_t stream),
          WORD(devPtr), WORD(count), WORD(stream), WORD(location.id), WORD(flags))
#else
FORWARDED(cudaMemPrefetchAsync(const void *devPtr, size_t count, int dstDevice,
                               cudaStream_t stream),
          WORD(devPtr), WORD(count), WORD(stream), WORD(dstDevice))
#endif

FORWARDED(cudaStreamAttachMemAsync(cudaStream_t stream, void *devPtr, size_t length,
                                   unsigned flags),
          WORD(devPtr), WORD(length), WORD(stream), WORD(flags))

FORWARDED(cudaStreamSynchronize(cudaStream_t stream), WORD(stream))
FORWARDED(cudaStreamQuery(cudaStream_t stream), WORD(stream))
FORWARDED(cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags), WORD(stream),
          WORD(event), WORD(flags))
FORWARDED(cudaStreamGetFlags(cudaStream_t hStream, unsigned *flags), WORD(hStream), WORD(flags))
FORWARDED(cudaStreamGetPriority(cudaStream_t hStream, int *priority), WORD(hStream), WORD(priority))
FORWARDED(cudaStreamGetId(cudaStream_t hStream, unsigned long long *streamId), WORD(hStream),
          WORD(streamId))
FORWARDED(cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *pCaptureStatus),
          WORD(stream), WORD(pCaptureStatus))
FORWARDED(cudaEventRecord(cudaEvent_t event, cudaStream_t stream), WORD(event), WORD(stream))
FORWARDED(cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags),
          WORD(event), WORD(stream), WORD(flags))
