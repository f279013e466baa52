// A node keeps the values that its call was given, though the program may change them afterwards.
#include "sim/card/runtime/graph_work.h"

#include "sim/card/runtime/launches.h"

typedef struct {
    const char *name;
    enum cudaGraphNodeType type;
    int stream_argument;
} Holdable;

static const Holdable *find_holdable(const char *name)
{
    static const Holdable calls[] = {
        {"cudaLaunchKernel", cudaGraphNodeTypeKernel, 9},
        {"cudaLaunchKernelExC", cudaGraphNodeTypeKernel, 9},
        {"cudaLaunchCooperativeKernel", cudaGraphNodeTypeKernel, 9},
        {"cudaMemcpyAsync", cudaGraphNodeTypeMemcpy, 4},
        {"cudaMemcpyPeerAsync", cudaGraphNodeTypeMemcpy, 5},
        {"cudaMemcpy2DAsync", cudaGraphNodeTypeMemcpy, 7},
        {"cudaMemcpy3DAsync", cudaGraphNodeTypeMemcpy, 1},
        {"cudaMemcpyToSymbolAsync", cudaGraphNodeTypeMemcpy, 5},
        {"cudaMemcpyFromSymbolAsync", cudaGraphNodeTypeMemcpy, 5},
        {"cudaMemsetAsync", cudaGraphNodeTypeMemset, 3},
        {"cudaMemset2DAsync", cudaGraphNodeTypeMemset, 5},
        {"cudaMemset3DAsync", cudaGraphNodeTypeMemset, 7},
        {"cudaLaunchHostFunc", cudaGraphNodeTypeHost, LINK_HOST_STREAM},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++)
        if (g_str_equal(calls[i].name, name))
            return &calls[i];
    return NULL;
}

int graph_work_stream_argument(const char *name)
{
    const Holdable *holdable = find_holdable(name);
    return holdable ? holdable->stream_argument : -1;
}

cudaError_t graph_work_take(Call *call, const Entry *entry, GraphWork *work)
{
    *work =
        (GraphWork){.entry = entry, .type = find_holdable(entry->name)->type, .where = call->where};
    memcpy(work->arguments, call->arguments, sizeof work->arguments);
    if (work->type == cudaGraphNodeTypeKernel)
        return launches_freeze(call, &work->frozen);
    if (work->type == cudaGraphNodeTypeHost)
        return call_give_int(call, call->arguments[LINK_HOST_IS_PUT_BY], true);
    if (g_str_equal(entry->name, "cudaMemcpy3DAsync") && call->arguments[0]) {
        struct cudaMemcpy3DParms copy;
        child_read(&call->card->child, call->arguments[0], &copy, sizeof copy);
        work->frozen = g_bytes_new(&copy, sizeof copy);
    }
    return cudaSuccess;
}
