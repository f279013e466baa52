// The names of the counts.
#include "sim/counts.h"

const char *sim_count_name(SimCountKind kind)
{
    static const char *const names[SIM_COUNT_KINDS] = {
        [SIM_COUNT_GLOBAL_LOAD_REQUESTS] = "global_load_requests",
        [SIM_COUNT_GLOBAL_LOAD_SECTORS] = "global_load_sectors",
        [SIM_COUNT_GLOBAL_STORE_REQUESTS] = "global_store_requests",
        [SIM_COUNT_GLOBAL_STORE_SECTORS] = "global_store_sectors",
        [SIM_COUNT_SHARED_LOAD_REQUESTS] = "shared_load_requests",
        [SIM_COUNT_SHARED_LOAD_WAVEFRONTS] = "shared_load_wavefronts",
        [SIM_COUNT_SHARED_STORE_REQUESTS] = "shared_store_requests",
        [SIM_COUNT_SHARED_STORE_WAVEFRONTS] = "shared_store_wavefronts",
        [SIM_COUNT_GLOBAL_LOAD_BYTES] = "global_load_bytes",
        [SIM_COUNT_GLOBAL_STORE_BYTES] = "global_store_bytes",
        [SIM_COUNT_GLOBAL_ATOMICS] = "global_atomics",
        [SIM_COUNT_SHARED_ATOMICS] = "shared_atomics",
        [SIM_COUNT_GLOBAL_ATOMIC_COLLISIONS] = "global_atomic_collisions",
        [SIM_COUNT_SINGLE_THREAD_STORES] = "single_thread_stores",
        [SIM_COUNT_WARP_INSTRUCTIONS] = "warp_instructions",
        [SIM_COUNT_THREAD_INSTRUCTIONS] = "thread_instructions",
        [SIM_COUNT_DIVERGENT_BRANCHES] = "divergent_branches",
        [SIM_COUNT_BARRIERS] = "barriers",
        [SIM_COUNT_SHUFFLES] = "shuffles",
        [SIM_COUNT_SHARED_LOAD_BYTES] = "shared_load_bytes",
        [SIM_COUNT_LOCAL_BYTES] = "local_bytes",
        [SIM_COUNT_GLOBAL_LOAD_STEPS] = "global_load_steps",
        [SIM_COUNT_GLOBAL_STORE_STEPS] = "global_store_steps",
        [SIM_COUNT_SHARED_LOAD_STEPS] = "shared_load_steps",
        [SIM_COUNT_SHARED_STORE_STEPS] = "shared_store_steps",
        [SIM_COUNT_SERIAL_STEPS] = "serial_steps",
        [SIM_COUNT_STRIDED_BYTES] = "strided_bytes",
        [SIM_COUNT_GLOBAL_ATOMIC_REQUESTS] = "global_atomic_requests",
        [SIM_COUNT_SHARED_ATOMIC_COLLISIONS] = "shared_atomic_collisions",
        [SIM_COUNT_WORKING_WARPS] = "working_warps",
        [SIM_COUNT_TENSOR_INSTRUCTIONS] = "tensor_instructions",
        [SIM_COUNT_TENSOR_MULTIPLICATIONS] = "tensor_multiplications",
        [SIM_COUNT_BULK_BYTES] = "bulk_bytes",
        [SIM_COUNT_LAUNCHES] = "launches",
        [SIM_COUNT_SPILL_BYTES] = "spill_bytes",
        [SIM_COUNT_COPY_BYTES] = "copy_bytes",
        [SIM_COUNT_PAGEABLE_COPY_BYTES] = "pageable_copy_bytes",
        [SIM_COUNT_SERIAL_COPY_BYTES] = "serial_copy_bytes",
        [SIM_COUNT_BYTES_TO_HOST] = "bytes_to_host",
        [SIM_COUNT_BYTES_FROM_HOST] = "bytes_from_host",
    };
    return names[kind];
}
