// The table of errors. Programs print these texts, so they are the ones that the runtime gives.
#include "sim/standin/error_names.h"

#include <stddef.h>

#define NAMED(error) error, #error

static const ErrorText texts[] = {
    {NAMED(cudaSuccess), "no error"},
    {NAMED(cudaErrorInvalidValue), "invalid argument"},
    {NAMED(cudaErrorMemoryAllocation), "out of memory"},
    {NAMED(cudaErrorInitializationError), "initialization error"},
    {NAMED(cudaErrorCudartUnloading), "driver shutting down"},
    {NAMED(cudaErrorInvalidConfiguration), "invalid configuration argument"},
    {NAMED(cudaErrorInvalidPitchValue), "invalid pitch argument"},
    {NAMED(cudaErrorInvalidSymbol), "invalid device symbol"},
    {NAMED(cudaErrorInvalidHostPointer), "invalid host pointer"},
    {NAMED(cudaErrorInvalidDevicePointer), "invalid device pointer"},
    {NAMED(cudaErrorInvalidTexture), "invalid texture reference"},
    {NAMED(cudaErrorInvalidMemcpyDirection), "invalid copy direction for memcpy"},
    {NAMED(cudaErrorNotYetImplemented), "feature not yet implemented"},
    {NAMED(cudaErrorInsufficientDriver),
     "CUDA driver version is insufficient for CUDA runtime version"},
    {NAMED(cudaErrorDevicesUnavailable), "CUDA-capable device(s) is/are busy or unavailable"},
    {NAMED(cudaErrorMissingConfiguration), "__global__ function call is not configured"},
    {NAMED(cudaErrorInvalidDeviceFunction), "invalid device function"},
    {NAMED(cudaErrorNoDevice), "no CUDA-capable device is detected"},
    {NAMED(cudaErrorInvalidDevice), "invalid device ordinal"},
    {NAMED(cudaErrorInvalidKernelImage), "device kernel image is invalid"},
    {NAMED(cudaErrorDeviceUninitialized), "invalid device context"},
    {NAMED(cudaErrorNoKernelImageForDevice),
     "no kernel image is available for execution on the device"},
    {NAMED(cudaErrorECCUncorrectable), "uncorrectable ECC error encountered"},
    {NAMED(cudaErrorUnsupportedLimit), "limit is not supported on this architecture"},
    {NAMED(cudaErrorPeerAccessUnsupported),
     "peer access is not supported between these two devices"},
    {NAMED(cudaErrorInvalidPtx), "a PTX JIT compilation failed"},
    {NAMED(cudaErrorUnsupportedPtxVersion),
     "the provided PTX was compiled with an unsupported toolchain."},
    {NAMED(cudaErrorOperatingSystem), "OS call failed or operation not supported on this OS"},
    {NAMED(cudaErrorInvalidResourceHandle), "invalid resource handle"},
    {NAMED(cudaErrorIllegalState), "the operation cannot be performed in the present state"},
    {NAMED(cudaErrorSymbolNotFound), "named symbol not found"},
    {NAMED(cudaErrorNotReady), "device not ready"},
    {NAMED(cudaErrorIllegalAddress), "an illegal memory access was encountered"},
    {NAMED(cudaErrorLaunchOutOfResources), "too many resources requested for launch"},
    {NAMED(cudaErrorLaunchTimeout), "the launch timed out and was terminated"},
    {NAMED(cudaErrorPeerAccessAlreadyEnabled), "peer access is already enabled"},
    {NAMED(cudaErrorPeerAccessNotEnabled), "peer access has not been enabled"},
    {NAMED(cudaErrorSetOnActiveProcess), "cannot set while device is active in this process"},
    {NAMED(cudaErrorContextIsDestroyed), "context is destroyed"},
    {NAMED(cudaErrorAssert), "device-side assert triggered"},
    {NAMED(cudaErrorHostMemoryAlreadyRegistered),
     "part or all of the requested memory range is already mapped"},
    {NAMED(cudaErrorHostMemoryNotRegistered),
     "pointer does not correspond to a registered memory region"},
    {NAMED(cudaErrorHardwareStackError), "hardware stack error"},
    {NAMED(cudaErrorIllegalInstruction), "an illegal instruction was encountered"},
    {NAMED(cudaErrorMisalignedAddress), "misaligned address"},
    {NAMED(cudaErrorInvalidAddressSpace), "operation not supported on global/shared address space"},
    {NAMED(cudaErrorInvalidPc), "invalid program counter"},
    {NAMED(cudaErrorLaunchFailure), "unspecified launch failure"},
    {NAMED(cudaErrorCooperativeLaunchTooLarge), "too many blocks in cooperative launch"},
    {NAMED(cudaErrorNotPermitted), "operation not permitted"},
    {NAMED(cudaErrorNotSupported), "operation not supported"},
    {NAMED(cudaErrorStreamCaptureUnsupported), "operation not permitted when stream is capturing"},
    {NAMED(cudaErrorStreamCaptureInvalidated),
     "operation failed due to a previous error during capture"},
    {NAMED(cudaErrorStreamCaptureMerge),
     "operation would result in a merge of separate capture sequences"},
    {NAMED(cudaErrorStreamCaptureUnmatched),
     "capture was not ended in the same stream as it began"},
    {NAMED(cudaErrorStreamCaptureUnjoined), "capturing stream has unjoined work"},
    {NAMED(cudaErrorStreamCaptureIsolation),
     "dependency created on uncaptured work in another stream"},
    {NAMED(cudaErrorStreamCaptureImplicit),
     "operation would make the legacy stream depend on a capturing blocking stream"},
    {NAMED(cudaErrorCapturedEvent),
     "operation not permitted on an event last recorded in a capturing stream"},
    {NAMED(cudaErrorGraphExecUpdateFailure),
     "the graph update was not performed because it included changes which violated constraints "
     "specific to instantiated graph update"},
    {NAMED(cudaErrorInvalidClusterSize),
     "a kernel launch error has occurred due to cluster misconfiguration"},
    {NAMED(cudaErrorUnknown), "unknown error"},
};

const ErrorText *workbook_error_text(cudaError_t error)
{
    static const ErrorText unknown = {cudaErrorUnknown, "unrecognized error code",
                                      "unrecognized error code"};
    for (size_t i = 0; i < sizeof texts / sizeof texts[0]; i++)
        if (texts[i].error == error)
            return &texts[i];
    return &unknown;
}
