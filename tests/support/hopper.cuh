// The PTX that the tests of asynchronous work share.
#pragma once

#include <cstdint>
#include <cuda.h>
#include <cuda_runtime.h>

__device__ inline uint32_t shared_address(const void *pointer)
{
    return (uint32_t)__cvta_generic_to_shared(pointer);
}

__device__ inline uint32_t in_block(const void *pointer, uint32_t rank)
{
    uint32_t address;
    asm("mapa.shared::cluster.u32 %0, %1, %2;"
        : "=r"(address)
        : "r"(shared_address(pointer)), "r"(rank));
    return address;
}

// These are macros, so that a finding names the line that uses them.
#define PTX(...) asm volatile(__VA_ARGS__ : "memory")
#define PLAIN_PTX(text) asm volatile(text ::: "memory")
#define AT(pointer) "r"(shared_address(pointer))

#define PROXY_FENCE() PLAIN_PTX("fence.proxy.async;")
#define CLUSTER_SYNC() PLAIN_PTX("barrier.cluster.arrive; barrier.cluster.wait;")
#define SET_UP(barrier, count) PTX("mbarrier.init.shared.b64 [%0], %1;" ::AT(barrier), "r"(count))
#define ARRIVE(barrier) PTX("mbarrier.arrive.shared.b64 _, [%0];" ::AT(barrier))
#define EXPECT(barrier, bytes)                                                                     \
    PTX("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::AT(barrier), "r"(bytes))
#define BULK_LOAD(to, from, bytes, barrier)                                                        \
    PTX("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, "       \
        "[%3];" ::AT(to),                                                                          \
        "l"(from), "r"(bytes), AT(barrier))
#define BULK_STORE(to, from, bytes)                                                                \
    PTX("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" ::"l"(to), AT(from),         \
        "r"(bytes))
#define BULK_FINISH() PLAIN_PTX("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;")

// It gives up in the end, so that no test can hang a card.
#define WAIT(barrier, parity)                                                                      \
    for (uint32_t is_done = 0, tries = 0; !is_done && tries <= 1 << 12; tries++) {                 \
        PTX("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2; selp.b32 %0, 1, 0, " \
            "p; }" : "=r"(is_done) : AT(barrier),                                                  \
            "r"(parity));                                                                          \
        if (tries == 1 << 12)                                                                      \
            PLAIN_PTX("trap;");                                                                    \
    }

inline decltype(&cuTensorMapEncodeTiled) find_encoder()
{
    void *function = nullptr;
#if CUDART_VERSION >= 12050
    cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function, 12000, cudaEnableDefault);
#else
    cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", &function, cudaEnableDefault);
#endif
    return (decltype(&cuTensorMapEncodeTiled))function;
}
