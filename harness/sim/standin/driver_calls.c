// The few functions of the driver's that a program needs in order to make a tensor map.
#include "sim/standin/error_names.h"
#include "sim/standin/forward.h"

#include <cuda.h>
#include <string.h>

// The driver and the runtime number their common errors alike.
CUresult cuTensorMapEncodeTiled(CUtensorMap *tensorMap, CUtensorMapDataType tensorDataType,
                                cuuint32_t tensorRank, void *globalAddress,
                                const cuuint64_t *globalDim, const cuuint64_t *globalStrides,
                                const cuuint32_t *boxDim, const cuuint32_t *elementStrides,
                                CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion l2Promotion, CUtensorMapFloatOOBfill oobFill)
{
    return (CUresult)FORWARD(WORD(tensorMap), WORD(tensorDataType), WORD(tensorRank),
                             WORD(globalAddress), WORD(globalDim), WORD(globalStrides),
                             WORD(boxDim), WORD(elementStrides), WORD(interleave), WORD(swizzle),
                             WORD(l2Promotion), WORD(oobFill));
}

CUresult cuTensorMapReplaceAddress(CUtensorMap *tensorMap, void *globalAddress)
{
    return (CUresult)FORWARD(WORD(tensorMap), WORD(globalAddress));
}

CUresult cuInit(unsigned int Flags)
{
    return Flags == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult error, const char **pStr)
{
    *pStr = workbook_error_text((cudaError_t)error)->description;
    return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult error, const char **pStr)
{
    *pStr = error == CUDA_SUCCESS               ? "CUDA_SUCCESS"
            : error == CUDA_ERROR_INVALID_VALUE ? "CUDA_ERROR_INVALID_VALUE"
                                                : "CUDA_ERROR_UNKNOWN";
    return CUDA_SUCCESS;
}

cudaError_t workbook_standin_find_driver_function(const char *symbol, void **function, int *result)
{
    typedef void Function(void);
    static const struct {
        const char *name;
        Function *function;
    } known[] = {
        {"cuTensorMapEncodeTiled", (Function *)cuTensorMapEncodeTiled},
        {"cuTensorMapReplaceAddress", (Function *)cuTensorMapReplaceAddress},
        {"cuInit", (Function *)cuInit},
        {"cuGetErrorString", (Function *)cuGetErrorString},
        {"cuGetErrorName", (Function *)cuGetErrorName},
    };
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (strcmp(known[i].name, symbol) != 0)
            continue;
        memcpy(function, &known[i].function, sizeof *function);
        if (result)
            *result = cudaDriverEntryPointSuccess;
        return cudaSuccess;
    }
    return workbook_standin_missing(symbol, false);
}

CUresult cuGetProcAddress(const char *symbol, void **pfn, int cudaVersion, cuuint64_t flags,
                          CUdriverProcAddressQueryResult *symbolStatus)
{
    (void)cudaVersion;
    (void)flags;
    return (CUresult)workbook_standin_find_driver_function(symbol, pfn, (int *)symbolStatus);
}
