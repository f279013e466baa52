// Asks the processor which vector instructions it has.
#include "sim/exec/number/vectors.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

void *exec_aligned_create(size_t bytes)
{
    bytes = (bytes / EXEC_VECTOR_ALIGNMENT + 1) * EXEC_VECTOR_ALIGNMENT;
    void *const memory = aligned_alloc(EXEC_VECTOR_ALIGNMENT, bytes);
    if (!memory)
        g_error("failed to allocate %zu bytes", bytes); // as g_malloc would
    return memset(memory, 0, bytes);
}

static ExecVectorSet widest_set(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt"))
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                       __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq")
                   ? EXEC_AVX512
                   : EXEC_AVX2;
#endif
    return EXEC_PORTABLE;
}

ExecVectorSet exec_best_vector_set(void)
{
    const char *const wanted = g_getenv("WORKBOOK_VECTORS");
    if (g_strcmp0(wanted, "portable") == 0)
        return EXEC_PORTABLE;
    const ExecVectorSet widest = widest_set();
    return widest == EXEC_AVX512 && g_strcmp0(wanted, "avx2") == 0 ? EXEC_AVX2 : widest;
}
