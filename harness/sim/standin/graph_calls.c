// The runtime's functions for graphs that use no stream. Parameters have the toolkit's names.
//
// A node is announced to the card, which then keeps the next call as its work.
#include "sim/standin/forward.h"

#define NEW_NODE WORD(pGraphNode), WORD(graph), WORD(pDependencies), WORD(numDependencies)
#define OLD_NODE(executable) 0, WORD(executable), 0, 0, WORD(node)

static cudaError_t launch(const struct cudaKernelNodeParams *kernel)
{
    if (kernel->extra != NULL)
        return workbook_standin_missing("cudaKernelNodeParams.extra", false);
    return cudaLaunchKernel(kernel->func, kernel->gridDim, kernel->blockDim, kernel->kernelParams,
                            kernel->sharedMemBytes, NULL);
}

static cudaError_t fill(const struct cudaMemsetParams *set)
{
    const uint64_t width = (uint64_t)set->width * set->elementSize;
    const uint64_t words[LINK_ARGUMENTS] = {
        WORD(set->dst),  set->height > 1 ? set->pitch : width, set->value, width, set->height, 0,
        set->elementSize};
    return workbook_standin_forward("cudaMemset2DAsync", words, NULL);
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *pGraphNode, cudaGraph_t graph,
                                   const cudaGraphNode_t *pDependencies, size_t numDependencies,
                                   const struct cudaKernelNodeParams *pNodeParams)
{
    const cudaError_t status = FORWARD(NEW_NODE);
    return status != cudaSuccess ? status : launch(pNodeParams);
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t *pGraphNode, cudaGraph_t graph,
                                   const cudaGraphNode_t *pDependencies, size_t numDependencies,
                                   const struct cudaMemcpy3DParms *pCopyParams)
{
    const cudaError_t status = FORWARD(NEW_NODE);
    return status != cudaSuccess ? status : cudaMemcpy3DAsync(pCopyParams, NULL);
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t *pGraphNode, cudaGraph_t graph,
                                     const cudaGraphNode_t *pDependencies, size_t numDependencies,
                                     void *dst, const void *src, size_t count,
                                     enum cudaMemcpyKind kind)
{
    const cudaError_t status = FORWARD(NEW_NODE);
    return status != cudaSuccess ? status : cudaMemcpyAsync(dst, src, count, kind, NULL);
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t *pGraphNode, cudaGraph_t graph,
                                           const cudaGraphNode_t *pDependencies,
                                           size_t numDependencies, const void *symbol,
                                           const void *src, size_t count, size_t offset,
                                           enum cudaMemcpyKind kind)
{
    const cudaError_t status = FORWARD(NEW_NODE);
    return status != cudaSuccess ? status
                                 : cudaMemcpyToSymbolAsync(symbol, src, count, offset, kind, NULL);
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t *pGraphNode, cudaGraph_t graph,
                                             const cudaGraphNode_t *pDependencies,
                                             size_t numDependencies, void *dst, const void *symbol,
                                             size_t count, size_t offset, enum cudaMemcpyKind kind)
{
    const cudaError_t status = FORWARD(NEW_NODE);
    return status != cudaSuccess
               ? status
               : cudaMemcpyFromSymbolAsync(dst, symbol, count, offset, kind, NULL);
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *pGraphNode, cudaGraph_t graph,
                                   const cudaGraphNode_t *pDependencies, size_t numDependencies,
                                   const struct cudaMemsetParams *pMemsetParams)
{
    const cudaError_t status = FORWARD(NEW_NODE);
    return status != cudaSuccess ? status : fill(pMemsetParams);
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t *pGraphNode, cudaGraph_t graph,
                                 const cudaGraphNode_t *pDependencies, size_t numDependencies,
                                 const struct cudaHostNodeParams *pNodeParams)
{
    const cudaError_t status = FORWARD(NEW_NODE);
    return status != cudaSuccess ? status
                                 : cudaLaunchHostFunc(NULL, pNodeParams->fn, pNodeParams->userData);
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const struct cudaKernelNodeParams *pNodeParams)
{
    const cudaError_t status = FORWARD(OLD_NODE(0));
    return status != cudaSuccess ? status : launch(pNodeParams);
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t hGraphExec, cudaGraphNode_t node,
                                             const struct cudaKernelNodeParams *pNodeParams)
{
    const cudaError_t status = FORWARD(OLD_NODE(hGraphExec));
    return status != cudaSuccess ? status : launch(pNodeParams);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t hGraphExec, cudaGraphNode_t node,
                                               void *dst, const void *src, size_t count,
                                               enum cudaMemcpyKind kind)
{
    const cudaError_t status = FORWARD(OLD_NODE(hGraphExec));
    return status != cudaSuccess ? status : cudaMemcpyAsync(dst, src, count, kind, NULL);
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t hGraphExec, cudaGraphNode_t node,
                                             const struct cudaMemsetParams *pNodeParams)
{
    const cudaError_t status = FORWARD(OLD_NODE(hGraphExec));
    return status != cudaSuccess ? status : fill(pNodeParams);
}

FORWARDED(cudaGraphAddEmptyNode(cudaGraphNode_t *pGraphNode, cudaGraph_t graph,
                                const cudaGraphNode_t *pDependencies, size_t numDependencies),
          NEW_NODE)
FORWARDED(cudaGraphAddChildGraphNode(cudaGraphNode_t *pGraphNode, cudaGraph_t graph,
                                     const cudaGraphNode_t *pDependencies, size_t numDependencies,
                                     cudaGraph_t childGraph),
          NEW_NODE, [LINK_NODE_ARGUMENTS] = WORD(childGraph))

#if CUDART_VERSION >= 13000
cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, const cudaGraphEdgeData *edgeData,
                                     size_t numDependencies)
{
    for (size_t i = 0; edgeData != NULL && i < numDependencies; i++)
        if (edgeData[i].type != cudaGraphDependencyTypeDefault)
            return workbook_standin_missing("cudaGraphDependencyTypeProgrammatic", false);
    return FORWARD(WORD(graph), WORD(from), WORD(to), WORD(numDependencies));
}
#else
FORWARDED(cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                   const cudaGraphNode_t *to, size_t numDependencies),
          WORD(graph), WORD(from), WORD(to), WORD(numDependencies))
#endif

FORWARDED(cudaGraphCreate(cudaGraph_t *pGraph, unsigned flags), WORD(pGraph), WORD(flags))
FORWARDED(cudaGraphClone(cudaGraph_t *pGraphClone, cudaGraph_t originalGraph), WORD(pGraphClone),
          WORD(originalGraph))
FORWARDED(cudaGraphDestroy(cudaGraph_t graph), WORD(graph))
FORWARDED(cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *numNodes),
          WORD(graph), WORD(nodes), WORD(numNodes))
FORWARDED(cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *pRootNodes,
                                size_t *pNumRootNodes),
          WORD(graph), WORD(pRootNodes), WORD(pNumRootNodes))
FORWARDED(cudaGraphNodeGetType(cudaGraphNode_t node, enum cudaGraphNodeType *pType), WORD(node),
          WORD(pType))
FORWARDED(cudaGraphInstantiate(cudaGraphExec_t *pGraphExec, cudaGraph_t graph,
                               unsigned long long flags),
          WORD(pGraphExec), WORD(graph), WORD(flags))
FORWARDED(cudaGraphInstantiateWithFlags(cudaGraphExec_t *pGraphExec, cudaGraph_t graph,
                                        unsigned long long flags),
          WORD(pGraphExec), WORD(graph), WORD(flags))
FORWARDED(cudaGraphExecUpdate(cudaGraphExec_t hGraphExec, cudaGraph_t hGraph,
                              cudaGraphExecUpdateResultInfo *resultInfo),
          WORD(hGraphExec), WORD(hGraph), WORD(resultInfo))
FORWARDED(cudaGraphExecDestroy(cudaGraphExec_t graphExec), WORD(graphExec))
