// Graphs, by capture and node by node: what they compute, and the edges and joins that they need.
#include "cases.cuh"

#include <vector>

enum { COUNT = 64, BYTES = COUNT * sizeof(int) };

__global__ void add(int *values, int amount)
{
    // FAULT race/graph: missing_edge capture_with_a_late_join child_beside_a_node
    values[GID] += amount;
}

__global__ void add_to(int *sums, const int *values)
{
    // FAULT race/graph: missing_edge capture_with_a_late_join child_beside_a_node
    sums[GID] += values[GID];
}

struct Rig {
    Ints values{COUNT}, sums{COUNT};
    cudaStream_t first, second;
    cudaEvent_t event;
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    Rig()
    {
        cudaStreamCreate(&first);
        cudaStreamCreate(&second);
        cudaEventCreate(&event);
    }
    ~Rig()
    {
        if (executable)
            cudaGraphExecDestroy(executable);
        if (graph)
            cudaGraphDestroy(graph);
        cudaStreamDestroy(first);
        cudaStreamDestroy(second);
        cudaEventDestroy(event);
    }
    void begin(cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal) const
    {
        // FAULT api-error/capture: waits_in_a_capture allocates_in_a_capture
        // FAULT api-error/capture: default_stream_in_a_capture
        cudaStreamBeginCapture(first, mode);
    }
    cudaError_t end()
    {
        // FAULT api-error/unjoined: branch_never_joined
        return cudaStreamEndCapture(first, &graph);
    }
    void order(cudaStream_t earlier, cudaStream_t later) const
    {
        cudaEventRecord(event, earlier);
        cudaStreamWaitEvent(later, event);
    }
    void launch(int times)
    {
        if (!executable)
            CHECK(cudaGraphInstantiate(&executable, graph, 0) == cudaSuccess);
        for (int i = 0; i < times; i++)
            CHECK(cudaGraphLaunch(executable, i % 2 == 0 ? first : second) == cudaSuccess);
    }
    cudaGraphNode_t kernel(void *function, std::vector<void *> arguments,
                           const std::vector<cudaGraphNode_t> &after) const
    {
        const cudaKernelNodeParams launch = {function, 1, COUNT, 0, arguments.data(), nullptr};
        cudaGraphNode_t node = nullptr;
        cudaGraphAddKernelNode(&node, graph, after.data(), after.size(), &launch);
        return node;
    }
};

static void capture_branches(Rig &rig, bool joins_in_time)
{
    rig.begin();
    rig.order(rig.first, rig.second);
    add<<<1, COUNT, 0, rig.second>>>(rig.values.d, 2);
    if (joins_in_time)
        rig.order(rig.second, rig.first);
    add_to<<<1, COUNT, 0, rig.first>>>(rig.sums.d, rig.values.d);
    rig.order(rig.second, rig.first);
    CHECK(rig.end() == cudaSuccess);
}

CASE(capture_runs_nothing_until_launched)
{
    Rig rig;
    capture_branches(rig, true);
    CHECK(rig.values[0] == 0);
    rig.launch(3);
    CHECK(rig.values[5] == 6 && rig.sums[5] == 2 + 4 + 6);
}

CASE(capture_with_a_late_join)
{
    Rig rig;
    capture_branches(rig, false);
    rig.launch(1);
}

CASE(branch_never_joined)
{
    Rig rig;
    rig.begin();
    rig.order(rig.first, rig.second);
    // FAULT api-error/unjoined: branch_never_joined
    add<<<1, COUNT, 0, rig.second>>>(rig.values.d, 2);
    CHECK(rig.end() == cudaErrorStreamCaptureUnjoined && !rig.graph);
}

CASE(waits_in_a_capture)
{
    Rig rig;
    rig.begin();
    // FAULT api-error/capture: waits_in_a_capture
    CHECK(cudaStreamSynchronize(rig.first) == cudaErrorStreamCaptureUnsupported);
    CHECK(rig.end() == cudaErrorStreamCaptureInvalidated);
}

CASE(allocates_in_a_capture)
{
    Rig rig;
    void *more = nullptr;
    rig.begin();
    // FAULT api-error/capture: allocates_in_a_capture
    CHECK(cudaMalloc(&more, BYTES) == cudaErrorStreamCaptureUnsupported);
    rig.end();
}

CASE(allocates_in_a_relaxed_capture)
{
    Rig rig;
    rig.begin(cudaStreamCaptureModeRelaxed);
    void *more = nullptr;
    CHECK(cudaMalloc(&more, BYTES) == cudaSuccess && rig.end() == cudaSuccess);
    cudaFree(more);
}

CASE(default_stream_in_a_capture)
{
    Rig rig;
    rig.begin();
    // FAULT api-error/capture: default_stream_in_a_capture
    CHECK(cudaMemset(rig.values.d, 0, BYTES) == cudaErrorStreamCaptureImplicit);
    rig.end();
}

// The edge is added after both nodes, and the later node was added first.
static void build_pair(Rig &rig, bool has_edge)
{
    int amount = 3;
    cudaGraphCreate(&rig.graph, 0);
    cudaGraphNode_t later = rig.kernel((void *)add_to, {&rig.sums.d, &rig.values.d}, {});
    cudaGraphNode_t earlier = rig.kernel((void *)add, {&rig.values.d, &amount}, {});
    amount = 100;
#if CUDART_VERSION >= 13000
    cudaGraphAddDependencies(rig.graph, &earlier, &later, nullptr, has_edge);
#else
    cudaGraphAddDependencies(rig.graph, &earlier, &later, has_edge);
#endif
}

CASE(nodes_keep_their_arguments)
{
    Rig rig;
    build_pair(rig, true);
    rig.launch(2);
    CHECK(rig.sums[0] == 3 + 6);
    size_t nodes = 0, roots = 0;
    cudaGraphGetNodes(rig.graph, nullptr, &nodes);
    cudaGraphGetRootNodes(rig.graph, nullptr, &roots);
    CHECK(nodes == 2 && roots == 1);
}

CASE(missing_edge) // SAYS two nodes of a graph
{
    Rig rig;
    build_pair(rig, false);
    rig.launch(1);
}

// The parent keeps a copy of the pair, and then adds 10.
static void nest_pair(Rig &rig, bool has_edge)
{
    build_pair(rig, true);
    cudaGraph_t child = rig.graph;
    cudaGraphCreate(&rig.graph, 0);
    cudaGraphNode_t pair = nullptr;
    cudaGraphAddChildGraphNode(&pair, rig.graph, nullptr, 0, child);
    cudaGraphDestroy(child);
    int amount = 10;
    rig.kernel((void *)add, {&rig.values.d, &amount}, std::vector(has_edge, pair));
}

CASE(child_graph)
{
    Rig rig;
    nest_pair(rig, true);
    rig.launch(2);
    CHECK(rig.sums[0] == 3 + 16);
}

CASE(child_beside_a_node)
{
    Rig rig;
    nest_pair(rig, false);
    rig.launch(1);
}

CASE(fill_copy_and_host_nodes)
{
    Rig rig;
    int *pinned = nullptr;
    cudaMallocHost(&pinned, BYTES);
    cudaGraphCreate(&rig.graph, 0);
    const cudaMemsetParams fill = {rig.values.d, 0, 0x01020304, sizeof(int), COUNT, 1};
    const cudaHostNodeParams host = {[](void *values) { ((int *)values)[1] += 1; }, pinned};
    cudaGraphNode_t node = nullptr;
    cudaGraphAddMemsetNode(&node, rig.graph, nullptr, 0, &fill);
    cudaGraphAddEmptyNode(&node, rig.graph, &node, 1);
    cudaGraphAddMemcpyNode1D(&node, rig.graph, &node, 1, pinned, rig.values.d, BYTES,
                             cudaMemcpyDeviceToHost);
    cudaGraphAddHostNode(&node, rig.graph, &node, 1, &host);
    cudaGraphAddMemcpyNode1D(&node, rig.graph, &node, 1, rig.sums.d, pinned, BYTES,
                             cudaMemcpyHostToDevice);
    rig.launch(2);
    CHECK(rig.sums[0] == 0x01020304 && rig.sums[1] == 0x01020305);
    cudaFreeHost(pinned);
}

CASE(updates)
{
    Rig rig;
    int amount = 1;
    cudaGraphCreate(&rig.graph, 0);
    cudaGraphNode_t node = rig.kernel((void *)add, {&rig.values.d, &amount}, {});
    rig.launch(1);
    amount = 10;
    void *arguments[] = {&rig.values.d, &amount};
    const cudaKernelNodeParams launch = {(void *)add, 1, COUNT, 0, arguments, nullptr};
    CHECK(cudaGraphExecKernelNodeSetParams(rig.executable, node, &launch) == cudaSuccess);
    rig.launch(1);
    cudaGraphExecUpdateResultInfo info;
    CHECK(cudaGraphExecUpdate(rig.executable, rig.graph, &info) == cudaSuccess);
    rig.launch(1);
    CHECK(rig.values[0] == 1 + 10 + 1);
    rig.kernel((void *)add, {&rig.values.d, &amount}, {node});
    CHECK(cudaGraphExecUpdate(rig.executable, rig.graph, &info) == cudaErrorGraphExecUpdateFailure);
}
