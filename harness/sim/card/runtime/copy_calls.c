// The runtime's copies and memsets, each turned into a Transfer.
#include "sim/card/runtime/symbols.h"
#include "sim/card/runtime/transfers.h"

static Transfer flat(uint64_t to, uint64_t from, uint64_t size, uint64_t stream)
{
    return (Transfer){.to = {.address = to, .pitch = size},
                      .from = {.address = from, .pitch = size},
                      .width = size,
                      .height = 1,
                      .depth = 1,
                      .stream = stream};
}

static cudaError_t fail_on_pitch(Call *call, cudaError_t status, uint64_t width, uint64_t pitch)
{
    return call_fail(call, status, "rows of %s do not fit a pitch of %s", phrase_bytes(width).text,
                     phrase_bytes(pitch).text);
}

static cudaError_t copy_1d(Call *call)
{
    const uint64_t *arguments = call->arguments;
    Transfer transfer = flat(arguments[0], arguments[1], arguments[2], arguments[4]);
    return transfer_copy(call, &transfer, arguments[3]);
}

static cudaError_t copy_to_peer(Call *call)
{
    const uint64_t *arguments = call->arguments;
    Transfer transfer = flat(arguments[0], arguments[2], arguments[4], arguments[5]);
    const cudaError_t status = call_device(call, MAX(arguments[1], arguments[3]));
    return status ? status : transfer_copy(call, &transfer, cudaMemcpyDeviceToDevice);
}

static cudaError_t copy_rows(Call *call, Transfer *transfer, uint64_t direction)
{
    const uint64_t pitch = MIN(transfer->to.pitch, transfer->from.pitch);
    if (transfer->width > pitch && transfer->height > 0)
        return fail_on_pitch(
            call, transfer->height > 1 ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue,
            transfer->width, pitch);
    return transfer_copy(call, transfer, direction);
}

static cudaError_t copy_2d(Call *call)
{
    const uint64_t *arguments = call->arguments;
    Transfer transfer = {.to = {.address = arguments[0], .pitch = arguments[1]},
                         .from = {.address = arguments[2], .pitch = arguments[3]},
                         .width = arguments[4],
                         .height = arguments[5],
                         .depth = 1,
                         .stream = arguments[7]};
    return copy_rows(call, &transfer, arguments[6]);
}

static TransferSide side_at(struct cudaPitchedPtr array, struct cudaPos position)
{
    const uint64_t slice_pitch = array.pitch * array.ysize;
    const uint64_t offset = position.z * slice_pitch + position.y * array.pitch + position.x;
    return (TransferSide){(uint64_t)array.ptr + offset, array.pitch, slice_pitch, NULL};
}

static cudaError_t copy_3d(Call *call)
{
    struct cudaMemcpy3DParms copy;
    if (!call->arguments[0])
        return call_fail(call, cudaErrorInvalidValue, "the pointer to its parameters is null");
    if (call->frozen)
        memcpy(&copy, g_bytes_get_data(call->frozen, NULL), sizeof copy);
    else
        child_read(&call->card->child, call->arguments[0], &copy, sizeof copy);
    if (copy.srcArray || copy.dstArray)
        return call_unsupported(call, "`%s` with a CUDA array", call->name);
    Transfer transfer = {.to = side_at(copy.dstPtr, copy.dstPos),
                         .from = side_at(copy.srcPtr, copy.srcPos),
                         .width = copy.extent.width,
                         .height = copy.extent.height,
                         .depth = copy.extent.depth,
                         .stream = call->arguments[1]};
    return copy_rows(call, &transfer, copy.kind);
}

static cudaError_t copy_symbol(Call *call, bool writes_symbol)
{
    const uint64_t *arguments = call->arguments;
    const uint64_t size = arguments[2];
    const uint64_t offset = arguments[3];
    const uint64_t direction = arguments[4];
    if (size == 0)
        return cudaSuccess;
    cudaError_t status;
    const Allocation *symbol = call_symbol(call, arguments[!writes_symbol], &status);
    if (!symbol)
        return status;

    const ExecRegion *region = symbol->region;
    if (offset >= region->size)
        return call_fail(call, cudaErrorInvalidValue, "the offset is past the end of %s",
                         phrase_region(region).text);
    if (direction == cudaMemcpyHostToHost ||
        direction == (writes_symbol ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice)) {
        SimFinding *finding =
            call_finding(call, cudaErrorInvalidMemcpyDirection, SIM_API_ERROR, "direction");
        if (finding)
            finding_detail(finding, "the direction puts %s on the host, but it is on the device.",
                           phrase_region(region).text);
        return cudaErrorInvalidMemcpyDirection;
    }
    Transfer transfer = flat(arguments[0], arguments[1], size, arguments[5]);
    (writes_symbol ? &transfer.to : &transfer.from)->address = region->base + offset;
    return transfer_copy(call, &transfer, direction);
}

static cudaError_t copy_to_symbol(Call *call)
{
    return copy_symbol(call, true);
}

static cudaError_t copy_from_symbol(Call *call)
{
    return copy_symbol(call, false);
}

// A value of one or two bytes, repeated through a word.
static uint32_t pattern_of(uint64_t value, uint64_t bytes)
{
    return bytes == 4   ? (uint32_t)value
           : bytes == 2 ? (uint16_t)value * 0x10001U
                        : (uint8_t)value * 0x1010101U;
}

static cudaError_t fill_1d(Call *call)
{
    const uint64_t *arguments = call->arguments;
    Transfer transfer = flat(arguments[0], 0, arguments[2], arguments[3]);
    return transfer_fill(call, &transfer, pattern_of(arguments[1], 1));
}

static cudaError_t fill_rows(Call *call, Transfer *transfer, uint32_t pattern)
{
    if (transfer->width > transfer->to.pitch && transfer->height > 1)
        return fail_on_pitch(call, cudaErrorInvalidValue, transfer->width, transfer->to.pitch);
    return transfer_fill(call, transfer, pattern);
}

static cudaError_t fill_2d(Call *call)
{
    const uint64_t *arguments = call->arguments;
    Transfer transfer = {.to = {.address = arguments[0], .pitch = arguments[1]},
                         .width = arguments[3],
                         .height = arguments[4],
                         .depth = 1,
                         .stream = arguments[5]};
    // Only a graph's node gives the size of an element.
    return fill_rows(call, &transfer, pattern_of(arguments[2], arguments[6]));
}

static cudaError_t fill_3d(Call *call)
{
    const uint64_t *arguments = call->arguments;
    Transfer transfer = {.to = {arguments[0], arguments[1], arguments[1] * arguments[2], NULL},
                         .width = arguments[4],
                         .height = arguments[5],
                         .depth = arguments[6],
                         .stream = arguments[7]};
    return fill_rows(call, &transfer, pattern_of(arguments[3], 1));
}

const Entry copy_entries[] = {
    {"cudaMemcpy", copy_1d, ENTRY_WORK},
    {"cudaMemcpyAsync", copy_1d, ENTRY_WORK},
    {"cudaMemcpyPeer", copy_to_peer, ENTRY_WORK},
    {"cudaMemcpyPeerAsync", copy_to_peer, ENTRY_WORK},
    {"cudaMemcpy2D", copy_2d, ENTRY_WORK},
    {"cudaMemcpy2DAsync", copy_2d, ENTRY_WORK},
    {"cudaMemcpy3D", copy_3d, ENTRY_WORK},
    {"cudaMemcpy3DAsync", copy_3d, ENTRY_WORK},
    {"cudaMemcpyToSymbol", copy_to_symbol, ENTRY_WORK},
    {"cudaMemcpyToSymbolAsync", copy_to_symbol, ENTRY_WORK},
    {"cudaMemcpyFromSymbol", copy_from_symbol, ENTRY_WORK},
    {"cudaMemcpyFromSymbolAsync", copy_from_symbol, ENTRY_WORK},
    {"cudaMemset", fill_1d, ENTRY_WORK},
    {"cudaMemsetAsync", fill_1d, ENTRY_WORK},
    {"cudaMemset2D", fill_2d, ENTRY_WORK},
    {"cudaMemset2DAsync", fill_2d, ENTRY_WORK},
    {"cudaMemset3D", fill_3d, ENTRY_WORK},
    {"cudaMemset3DAsync", fill_3d, ENTRY_WORK},
    {0},
};
