// Bulk and tensor copies of seeded bytes, and the mbarriers and clusters that go with them.
// With an argument, prints all the words of a trial whose name has it.
#include "../../support/hopper.cuh"
#include "report.cuh"

#include <cstring>

enum { THREADS = 64, TILE_WORDS = 2048, TENSOR_WORDS = 8192, UNTOUCHED = 0x01010101 };

static uint32_t *tensor, *results;
static const char *shown;

static void report(const char *name, uint32_t *words, size_t count)
{
    const cudaError_t status = cudaDeviceSynchronize();
    if (status != cudaSuccess)
        puts(cudaGetErrorName(status));
    report_exact(name, words, count);
    for (size_t i = 0; shown && strstr(name, shown) && i < count; i++)
        printf(" %08x%s", words[i], i % 8 == 7 ? "\n" : "");
    for (int i = 0; i < TENSOR_WORDS; i++) {
        tensor[i] = (uint32_t)scramble(i);
        results[i] = 0;
    }
}

struct Corner {
    int of[5];
};

#define BOX_LOAD(count, list)                                                                      \
    PTX("cp.async.bulk.tensor." count                                                              \
        ".shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, " list                    \
        "], [%7];" ::AT(tile + skip),                                                              \
        "l"(&map), "r"(at.of[0]), "r"(at.of[1]), "r"(at.of[2]), "r"(at.of[3]), "r"(at.of[4]),      \
        AT(&landed))

__global__ void load_box(const __grid_constant__ CUtensorMap map, int dimensions, Corner at,
                         int bytes, int skip, uint32_t *out)
{
    __shared__ __align__(1024) uint32_t tile[TILE_WORDS];
    __shared__ uint64_t landed;
    for (unsigned i = threadIdx.x; i < TILE_WORDS; i += THREADS)
        tile[i] = UNTOUCHED;
    if (threadIdx.x == 0)
        SET_UP(&landed, 1);
    PROXY_FENCE();
    __syncthreads();
    if (threadIdx.x == 0) {
        PTX("prefetch.tensormap [%0];" ::"l"(&map));
        EXPECT(&landed, bytes);
        if (dimensions == 1)
            BOX_LOAD("1d", "{%2}");
        else if (dimensions == 2)
            BOX_LOAD("2d", "{%2, %3}");
        else if (dimensions == 3)
            BOX_LOAD("3d", "{%2, %3, %4}");
        else
            BOX_LOAD("5d", "{%2, %3, %4, %5, %6}");
    }
    WAIT(&landed, 0);
    for (unsigned i = threadIdx.x; i < TILE_WORDS; i += THREADS)
        out[i] = tile[i];
}

__device__ void fill_tile(uint32_t *tile)
{
    for (unsigned i = threadIdx.x; i < TILE_WORDS; i += THREADS)
        tile[i] = (uint32_t)scramble(i + 100000 * (blockIdx.x + 1));
    PROXY_FENCE();
    __syncthreads();
}

enum Way { LOAD, STORE, ADD, MAX };

#define BOX_STORE(start, how)                                                                      \
    PTX(start ".async.bulk.tensor.2d.global.shared::cta" how                                       \
              ".bulk_group [%0, {%1, %2}], [%3];" ::"l"(&map),                                     \
        "r"(at.of[0]), "r"(at.of[1]), AT(tile + skip))

__global__ void store_box(const __grid_constant__ CUtensorMap map, Way way, Corner at, int skip)
{
    __shared__ __align__(1024) uint32_t tile[TILE_WORDS];
    fill_tile(tile);
    if (threadIdx.x != 0)
        return;
    if (way == STORE)
        BOX_STORE("cp", "");
    else if (way == ADD)
        BOX_STORE("cp.reduce", ".add");
    else
        BOX_STORE("cp.reduce", ".max");
    BULK_FINISH();
}

struct Box {
    const char *name;
    Way way;
    CUtensorMapDataType type;
    int dimensions;
    cuuint32_t box[5];
    Corner corner;
    int swizzle = 0;
    int skip = 0; // words of shared memory
    bool fills_with_nan = false;
    cuuint32_t steps[5] = {1, 1, 1, 1, 1};
};

#define TYPE(name) CU_TENSOR_MAP_DATA_TYPE_##name

// clang-format off
static const Box boxes[] = {
    {"one dimension", LOAD, TYPE(UINT8), 1, {48}, {{16}}},
    {"inside", LOAD, TYPE(INT32), 2, {8, 5}, {{4, 3}}},
    {"over two edges", LOAD, TYPE(UINT16), 2, {24, 7}, {{24, 17}}},
    {"before the start", LOAD, TYPE(FLOAT32), 2, {12, 6}, {{-4, -2}}},
    {"three dimensions", LOAD, TYPE(FLOAT64), 3, {6, 3, 4}, {{2, 19, -1}}},
    {"five dimensions", LOAD, TYPE(UINT8), 5, {16, 2, 2, 3, 2}, {{32, 1, 1, 0, 0}}},
    {"every other row", LOAD, TYPE(INT32), 2, {4, 8}, {{0, 15}}, 0, 0, false, {1, 2, 1, 1, 1}},
    {"NaN in halves", LOAD, TYPE(FLOAT16), 2, {16, 4}, {{32, 19}}, 0, 0, true},
    {"NaN in bf16", LOAD, TYPE(BFLOAT16), 2, {16, 4}, {{32, 19}}, 0, 0, true},
    {"NaN in floats", LOAD, TYPE(FLOAT32), 2, {16, 4}, {{32, 19}}, 0, 0, true},
    {"NaN in doubles", LOAD, TYPE(FLOAT64), 2, {16, 4}, {{32, 19}}, 0, 0, true},
    {"to tf32", LOAD, TYPE(TFLOAT32), 2, {32, 20}, {{0, 0}}},
    {"floats that flush", LOAD, TYPE(FLOAT32_FTZ), 2, {32, 20}, {{0, 0}}},
    {"swizzle 32", LOAD, TYPE(FLOAT16), 2, {16, 20}, {{24, 3}}, 1},
    {"swizzle 64", LOAD, TYPE(FLOAT16), 2, {32, 20}, {{8, 3}}, 2},
    {"swizzle 128", LOAD, TYPE(INT32), 2, {32, 20}, {{8, 3}}, 3},
    {"swizzle 128, further on", LOAD, TYPE(INT32), 2, {32, 11}, {{0, 0}}, 3, 96},
    {"swizzle 128, short rows", LOAD, TYPE(INT32), 2, {8, 12}, {{0, 0}}, 3},
    {"swizzle 64, in layers", LOAD, TYPE(INT32), 3, {16, 3, 3}, {{0, 0, 0}}, 2},
    {"store", STORE, TYPE(INT32), 2, {8, 5}, {{4, 3}}},
    {"store over two edges", STORE, TYPE(INT32), 2, {16, 8}, {{28, 16}}},
    {"store, swizzle 128", STORE, TYPE(UINT16), 2, {64, 10}, {{0, 2}}, 3, 64},
    {"add integers", ADD, TYPE(INT32), 2, {16, 8}, {{4, 16}}, 2},
    {"add over the edge", ADD, TYPE(INT32), 2, {16, 4}, {{28, 0}}},
    {"add floats", ADD, TYPE(FLOAT32), 2, {32, 20}, {{0, 0}}},
    {"add halves", ADD, TYPE(FLOAT16), 2, {32, 20}, {{0, 0}}},
    {"greatest bf16", MAX, TYPE(BFLOAT16), 2, {32, 20}, {{0, 0}}},
};
// clang-format on

static int element_bytes(CUtensorMapDataType type)
{
    static const int bytes[] = {1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4};
    return bytes[type];
}

static void try_box(const Box &box)
{
    const cuuint64_t sides[] = {37, 21, 3, 2, 2};
    const cuuint64_t strides[] = {304, 6400, 6416, 1024};
    CUtensorMap map;
    const CUresult status = find_encoder()(
        &map, box.type, box.dimensions, tensor, sides, strides, box.box, box.steps,
        CU_TENSOR_MAP_INTERLEAVE_NONE, (CUtensorMapSwizzle)box.swizzle,
        CU_TENSOR_MAP_L2_PROMOTION_NONE, (CUtensorMapFloatOOBfill)box.fills_with_nan);
    int bytes = element_bytes(box.type);
    for (int i = 0; i < box.dimensions; i++)
        bytes *= (int)(box.box[i] / box.steps[i]);
    if (status != CUDA_SUCCESS)
        printf("error %d\n", status);
    else if (box.way == LOAD)
        load_box<<<1, THREADS>>>(map, box.dimensions, box.corner, bytes, box.skip, results);
    else
        store_box<<<1, THREADS>>>(map, box.way, box.corner, box.skip);
    report(box.name, box.way == LOAD ? results : tensor, TILE_WORDS);
}

#define REDUCE(part, how)                                                                          \
    PTX("cp.reduce.async.bulk.global.shared::cta.bulk_group." how                                  \
        " [%0], [%1], 512;" ::"l"(to + 128 * (part)),                                              \
        AT(tile + 128 * (part)))

__global__ void reduce(uint32_t *to)
{
    __shared__ __align__(16) uint32_t tile[TILE_WORDS];
    fill_tile(tile);
    if (threadIdx.x != 0)
        return;
    BULK_STORE(to, tile + 4, 496);
    REDUCE(1, "add.u32");
    REDUCE(2, "min.s32");
    REDUCE(3, "max.u64");
    REDUCE(4, "inc.u32");
    REDUCE(5, "dec.u32");
    REDUCE(6, "xor.b32");
    REDUCE(7, "and.b64");
    REDUCE(8, "add.f32");
    REDUCE(9, "add.noftz.f16");
    REDUCE(10, "add.noftz.bf16");
    REDUCE(11, "min.f16");
    BULK_FINISH();
}

#define NOTE(text, ...)                                                                            \
    PTX("{ .reg .pred p; .reg .b64 state; mov.b32 %0, 0; " text " }" : "=r"(*out++) : AT(&barrier))
#define TEST(parity)                                                                               \
    NOTE("mbarrier.test_wait.parity.shared.b64 p, [%1], " #parity "; @p mov.b32 %0, 1;")

// No step here waits.
__global__ void count_phases(uint32_t *out)
{
    __shared__ uint64_t barrier;
    SET_UP(&barrier, 5);
    TEST(0);
    TEST(1);
    NOTE("mbarrier.arrive.noComplete.shared.b64 state, [%1], 2; mbarrier.pending_count.b64 %0, "
         "state;");
    NOTE("mbarrier.arrive_drop.shared.b64 state, [%1]; mbarrier.test_wait.shared.b64 p, [%1], "
         "state; @p mov.b32 %0, 1;");
    NOTE("mbarrier.arrive.shared.b64 state, [%1], 2; mbarrier.test_wait.shared.b64 p, [%1], state; "
         "@p mov.b32 %0, 1;");
    TEST(0);
    TEST(1);
    NOTE("mbarrier.expect_tx.shared.b64 [%1], 48; mbarrier.arrive.shared.b64 _, [%1], 4;");
    TEST(1);
    NOTE("mbarrier.complete_tx.relaxed.cta.shared.b64 [%1], 32;");
    TEST(1);
    NOTE("mbarrier.complete_tx.relaxed.cta.shared.b64 [%1], 16;");
    TEST(1);
    NOTE("mbarrier.inval.shared.b64 [%1];");
}

#define SPECIAL(name) PTX("mov.u32 %0, %%" name ";" : "=r"(*out++) :)

__global__ void tell_place(uint32_t *out)
{
    __shared__ uint32_t word;
    out += 16 * (blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z));
    SPECIAL("clusterid.x");
    SPECIAL("clusterid.y");
    SPECIAL("clusterid.z");
    SPECIAL("nclusterid.x");
    SPECIAL("nclusterid.z");
    SPECIAL("cluster_ctaid.x");
    SPECIAL("cluster_ctaid.y");
    SPECIAL("cluster_ctaid.z");
    SPECIAL("cluster_nctaid.y");
    SPECIAL("cluster_ctarank");
    SPECIAL("cluster_nctarank");
    const void *first = __cluster_map_shared_rank(&word, 0);
    *out++ = __clusterDimIsSpecified();
    *out++ = __cluster_query_shared_rank(first) + 16 * __cluster_query_shared_rank(&word);
    *out++ = __isShared(first) + 2 * __isClusterShared(first) + 4 * (first == &word);
}

// Each block gives the next some of its tile in every way that there is, and all get a multicast.
__global__ void __cluster_dims__(4, 1, 1) pass_round(const uint32_t *in, uint32_t *out)
{
    __shared__ __align__(16) uint32_t tile[TILE_WORDS], inbox[512];
    __shared__ uint64_t landed;
    const uint32_t rank = blockIdx.x % 4;
    const uint32_t next = (rank + 1) % 4;
    for (unsigned i = threadIdx.x; i < 512; i += THREADS)
        inbox[i] = i;
    if (threadIdx.x == 0)
        SET_UP(&landed, 1 + THREADS);
    fill_tile(tile);
    CLUSTER_SYNC();
    const uint32_t bell = in_block(&landed, next);
    const uint32_t own = tile[threadIdx.x];
    if (threadIdx.x == 0) {
        EXPECT(&landed, 3 * 256 + THREADS * 12 - (rank == 2 ? 256 : 0));
        PTX("cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes [%0], [%1], "
            "256, [%2];" ::"r"(in_block(inbox, next)),
            AT(tile), "r"(bell));
        PTX("cp.reduce.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes.add.u32 "
            "[%0], [%1], 256, [%2];" ::"r"(in_block(inbox + 64, next)),
            AT(tile), "r"(bell));
        if (rank == 1)
            PTX("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::"
                "cluster [%0], [%1], 256, [%2], %3;" ::AT(inbox + 128),
                "l"(in + blockIdx.x * 4), AT(&landed), "h"((uint16_t)0b1011));
    }
    PTX("st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v2.b32 [%0], {%1, %2}, [%3];" ::
            "r"(in_block(inbox + 192 + 2 * threadIdx.x, next)),
        "r"(own), "r"(~own), "r"(bell));
    PTX("red.async.relaxed.cluster.shared::cluster.mbarrier::complete_tx::bytes.add.u32 [%0], %1, "
        "[%2];" ::"r"(in_block(inbox + 320 + threadIdx.x % 8, next)),
        "r"(own), "r"(bell));
    PTX("st.shared::cluster.u32 [%0], %1;" ::"r"(in_block(inbox + 384 + threadIdx.x, next)),
        "r"(own));
    PTX("red.shared::cluster.max.u32 [%0], %1;" ::"r"(in_block(inbox + 448, next)), "r"(own));
    PTX("mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%0];" ::"r"(bell));
    WAIT(&landed, 0);
    CLUSTER_SYNC();
    for (unsigned i = threadIdx.x; i < 512; i += THREADS)
        out[blockIdx.x * 512 + i] = inbox[i];
}

static void launch_in_clusters(dim3 grid, dim3 cluster)
{
    cudaLaunchAttribute attribute = {};
    attribute.id = cudaLaunchAttributeClusterDimension;
    attribute.val.clusterDim = {cluster.x, cluster.y, cluster.z};
    const cudaLaunchConfig_t configuration = {grid, 1, 0, nullptr, &attribute, 1};
    cudaLaunchKernelEx(&configuration, tell_place, results);
}

int main(int argc, char **argv)
{
    shown = argc > 1 ? argv[1] : nullptr;
    cudaMallocManaged(&tensor, TENSOR_WORDS * sizeof *tensor);
    cudaMallocManaged(&results, TENSOR_WORDS * sizeof *results);
    report("nothing", results, 0);
    reduce<<<1, THREADS>>>(tensor);
    report("bulk reductions", tensor, TILE_WORDS);
    count_phases<<<1, 1>>>(results);
    report("phases", results, 16);
    tell_place<<<dim3(2, 2), 1>>>(results);
    report("places with no clusters", results, 64);
    launch_in_clusters(dim3(4, 2, 6), dim3(2, 2, 2));
    report("places in clusters", results, 768);
    pass_round<<<8, THREADS>>>(tensor, results);
    report("other blocks' memory", results, 4096);
    for (const Box &box : boxes)
        try_box(box);
    cudaFree(tensor);
    cudaFree(results);
}
