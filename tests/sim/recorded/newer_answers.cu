// Prints what the runtime and the driver answer at the edges of clusters, tensor maps and captures.
// newer_answers.out is what an H100 printed under CUDA 13.0.
#include "../../support/hopper.cuh"

#include <cstdio>

static void say(const char *call, cudaError_t status)
{
    printf("%s: %s, then %s\n", call, cudaGetErrorName(status), cudaGetErrorName(cudaGetLastError()));
}
#define SAY(...) say(#__VA_ARGS__, (__VA_ARGS__))
#define LAUNCH(...) say(#__VA_ARGS__, ((__VA_ARGS__), cudaPeekAtLastError()))
#define SHOW(...) printf("%s = %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))

static char *d;

__global__ void plain()
{
}

__global__ void __cluster_dims__(2, 1, 1) in_pairs()
{
}

static cudaError_t launch(void (*kernel)(), unsigned blocks, unsigned cluster)
{
    cudaLaunchAttribute attribute = {};
    attribute.id = cudaLaunchAttributeClusterDimension;
    attribute.val.clusterDim = {cluster, 1, 1};
    const cudaLaunchConfig_t configuration = {blocks, 32, 0, nullptr, &attribute, 1};
    return cudaLaunchKernelEx(&configuration, kernel);
}

static int largest_cluster()
{
    const cudaLaunchConfig_t configuration = {64, 32, 0, nullptr, nullptr, 0};
    int size = -1;
    cudaOccupancyMaxPotentialClusterSize(&size, plain, &configuration);
    return size;
}

static void clusters()
{
    int has_clusters = -1;
    cudaDeviceGetAttribute(&has_clusters, cudaDevAttrClusterLaunch, 0);
    SHOW(has_clusters);
    SAY(launch(plain, 8, 8));
    SAY(launch(plain, 9, 3));
    SAY(launch(plain, 9, 2));
    SAY(launch(plain, 8, 0));
    SAY(launch(plain, 16, 16));
    SHOW(largest_cluster());
    SAY(cudaFuncSetAttribute(plain, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
    SAY(launch(plain, 16, 16));
    SAY(launch(plain, 32, 32));
    SHOW(largest_cluster());
    SAY(launch(in_pairs, 4, 2));
    SAY(launch(in_pairs, 4, 4));
    LAUNCH(in_pairs<<<3, 32>>>());
    SAY(cudaFuncSetAttribute(in_pairs, cudaFuncAttributeRequiredClusterWidth, 4));
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, in_pairs);
    SHOW(attributes.clusterDimMustBeSet);
    SHOW(attributes.requiredClusterWidth);
    SHOW(attributes.requiredClusterHeight);
    puts(cudaGetErrorString(cudaErrorInvalidClusterSize));
}

struct Map {
    int type = CU_TENSOR_MAP_DATA_TYPE_INT32, dimensions = 2, skip = 0, swizzle = 0, fill = 0;
    cuuint64_t sides[5] = {64, 64, 1, 1, 1}, strides[4] = {256, 16384, 16384, 16384};
    cuuint32_t box[5] = {16, 16, 1, 1, 1}, steps[5] = {1, 1, 1, 1, 1};
    bool has_strides = true;
};

static int encode(const Map &m)
{
    CUtensorMap map;
    return find_encoder()(&map, (CUtensorMapDataType)m.type, m.dimensions, d + m.skip, m.sides, m.has_strides ? m.strides : nullptr,
                          m.box, m.steps, CU_TENSOR_MAP_INTERLEAVE_NONE, (CUtensorMapSwizzle)m.swizzle,
                          CU_TENSOR_MAP_L2_PROMOTION_NONE, (CUtensorMapFloatOOBfill)m.fill);
}

#define ENCODE(...)                                                                                \
    {                                                                                              \
        Map m;                                                                                     \
        __VA_ARGS__;                                                                               \
        printf("%s: %d\n", #__VA_ARGS__, encode(m));                                               \
    }

static void tensor_maps()
{
    ENCODE(m.skip = 16)
    ENCODE(m.skip = 8)
    ENCODE(m.type = 99)
    ENCODE(m.dimensions = 0)
    ENCODE(m.dimensions = 6)
    ENCODE(m.dimensions = 1, m.has_strides = false)
    ENCODE(m.sides[1] = 0)
    ENCODE(m.sides[0] = 8)
    ENCODE(m.strides[0] = 260)
    ENCODE(m.strides[0] = 64)
    ENCODE(m.strides[0] = 0)
    ENCODE(m.box[0] = 3)
    ENCODE(m.box[1] = 257)
    ENCODE(m.box[0] = 256, m.box[1] = 227)
    ENCODE(m.box[0] = 256, m.box[1] = 228)
    ENCODE(m.box[0] = 256, m.box[1] = 229)
    ENCODE(m.steps[1] = 0)
    ENCODE(m.steps[1] = 9)
    ENCODE(m.swizzle = 1)
    ENCODE(m.swizzle = 3)
    ENCODE(m.swizzle = 4)
    ENCODE(m.fill = 1)
    SAY(cudaPeekAtLastError());
}

static cudaStream_t first, second;
static cudaEvent_t event;
static cudaGraph_t graph;

static void begin()
{
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    plain<<<1, 1, 0, first>>>();
}

static void end()
{
    graph = nullptr;
    SAY(cudaStreamEndCapture(first, &graph));
    if (graph)
        cudaGraphDestroy(graph);
}

#define CAPTURED(...) (begin(), say(#__VA_ARGS__, (__VA_ARGS__)), end())

static void captures()
{
    static char host[4];
    void *more;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    cudaEventCreate(&event);
    end();
    SAY(cudaStreamBeginCapture(cudaStreamLegacy, cudaStreamCaptureModeGlobal));
    CAPTURED(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
    CAPTURED(cudaStreamSynchronize(first));
    CAPTURED(cudaStreamQuery(first));
    CAPTURED(cudaDeviceSynchronize());
    CAPTURED(cudaMalloc(&more, 4));
    CAPTURED(cudaMemcpy(host, d, 4, cudaMemcpyDeviceToHost));
    CAPTURED(cudaMemsetAsync(d, 0, 4, nullptr));
    CAPTURED(cudaMemsetAsync(d, 0, 4, second));
    CAPTURED(cudaStreamSynchronize(first), cudaMemsetAsync(d, 0, 4, first));
    CAPTURED(cudaEventRecord(event, first), cudaEventSynchronize(event));
    CAPTURED(cudaEventRecord(event, first), cudaStreamWaitEvent(second, event), cudaMemsetAsync(d, 0, 4, second));
    cudaEventDestroy(event);
    cudaStreamDestroy(first);
    cudaStreamDestroy(second);
}

int main()
{
    cudaMalloc(&d, 1 << 20);
    clusters();
    tensor_maps();
    captures();
    cudaFree(d);
}
