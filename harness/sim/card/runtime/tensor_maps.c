// Makes tensor maps, by the rules that the driver's header gives.
#include "sim/card/runtime/call.h"
#include "sim/exec/tensor_map.h"
#include "sim/model/cards.h"
#include "sim/ptx/instruction.h"

#include <cuda.h>
#include <inttypes.h>

enum {
    ARGUMENT_MAP,
    ARGUMENT_TYPE,
    ARGUMENT_DIMENSIONS,
    ARGUMENT_ADDRESS,
    ARGUMENT_SIDES,
    ARGUMENT_STRIDES,
    ARGUMENT_BOX,
    ARGUMENT_STEPS,
    ARGUMENT_INTERLEAVE,
    ARGUMENT_SWIZZLE,
    ARGUMENT_PROMOTION,
    ARGUMENT_FILL,
};

enum { LONGEST_STEP = 8, LEAST_ARCHITECTURE = 90 };

static const PtxType types[] = {
    [CU_TENSOR_MAP_DATA_TYPE_UINT8] = PTX_TYPE_U8,
    [CU_TENSOR_MAP_DATA_TYPE_UINT16] = PTX_TYPE_U16,
    [CU_TENSOR_MAP_DATA_TYPE_UINT32] = PTX_TYPE_U32,
    [CU_TENSOR_MAP_DATA_TYPE_INT32] = PTX_TYPE_S32,
    [CU_TENSOR_MAP_DATA_TYPE_UINT64] = PTX_TYPE_U64,
    [CU_TENSOR_MAP_DATA_TYPE_INT64] = PTX_TYPE_S64,
    [CU_TENSOR_MAP_DATA_TYPE_FLOAT16] = PTX_TYPE_F16,
    [CU_TENSOR_MAP_DATA_TYPE_FLOAT32] = PTX_TYPE_F32,
    [CU_TENSOR_MAP_DATA_TYPE_FLOAT64] = PTX_TYPE_F64,
    [CU_TENSOR_MAP_DATA_TYPE_BFLOAT16] = PTX_TYPE_BF16,
    [CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ] = PTX_TYPE_F32,
    [CU_TENSOR_MAP_DATA_TYPE_TFLOAT32] = PTX_TYPE_TF32,
    [CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ] = PTX_TYPE_TF32,
};

// Each of these gives an empty phrase if there is nothing wrong.
static Phrase fault_in_addresses(uint64_t map, uint64_t tensor)
{
    if (map == 0 || map % EXEC_TENSOR_MAP_ALIGNMENT != 0)
        return phrase("the map itself must be at a multiple of %d bytes",
                      EXEC_TENSOR_MAP_ALIGNMENT);
    if (tensor % EXEC_CHUNK_BYTES != 0)
        return phrase("the tensor must begin at a multiple of %d bytes", EXEC_CHUNK_BYTES);
    return (Phrase){""};
}

static Phrase fault_in_choices(const uint64_t *arguments)
{
    const uint64_t dimensions = arguments[ARGUMENT_DIMENSIONS];
    if (arguments[ARGUMENT_TYPE] >= G_N_ELEMENTS(types) ||
        arguments[ARGUMENT_SWIZZLE] > CU_TENSOR_MAP_SWIZZLE_128B ||
        arguments[ARGUMENT_PROMOTION] > CU_TENSOR_MAP_L2_PROMOTION_L2_256B ||
        arguments[ARGUMENT_FILL] > CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA)
        return phrase("this card has no such type, swizzle, promotion or fill");
    if (dimensions < 1 || dimensions > EXEC_TENSOR_DIMENSIONS)
        return phrase("a tensor has from 1 to %d dimensions", EXEC_TENSOR_DIMENSIONS);
    if (arguments[ARGUMENT_FILL] && !ptx_type_is_float(types[arguments[ARGUMENT_TYPE]]))
        return phrase("only floats can be filled with NaN");
    if (!arguments[ARGUMENT_SIDES] || !arguments[ARGUMENT_BOX] || !arguments[ARGUMENT_STEPS] ||
        !arguments[ARGUMENT_STRIDES])
        return phrase("one of its arrays is a null pointer");
    return fault_in_addresses(arguments[ARGUMENT_MAP], arguments[ARGUMENT_ADDRESS]);
}

static Phrase fault_in_dimension(const ExecTensorMap *map, uint32_t i, uint32_t box, uint32_t step)
{
    if (map->sides[i] == 0 || map->sides[i] > UINT64_C(1) << 32)
        return phrase("globalDim[%u] is %" PRIu64 ", and must be from 1 to 2^32", i, map->sides[i]);
    if (i > 0 && (map->strides[i - 1] % EXEC_CHUNK_BYTES != 0 || map->strides[i - 1] >> 40 != 0))
        return phrase("globalStrides[%u] is %" PRIu64
                      ". It counts bytes, and must be a multiple of %d below 2^40",
                      i - 1, map->strides[i - 1], EXEC_CHUNK_BYTES);
    if (box == 0 || box > EXEC_TENSOR_BOX_SIDE)
        return phrase("boxDim[%u] is %u, and must be from 1 to %d", i, box, EXEC_TENSOR_BOX_SIDE);
    if (step == 0 || step > LONGEST_STEP)
        return phrase("elementStrides[%u] is %u, and must be from 1 to %d", i, step, LONGEST_STEP);
    return (Phrase){""};
}

static Phrase fault_in_box(const ExecTensorMap *map, uint32_t most_bytes)
{
    const uint32_t row_bytes = map->box[0] * ptx_type_bits((PtxType)map->type) / 8;
    if (row_bytes % EXEC_CHUNK_BYTES != 0)
        return phrase("a row of the box has %s, which must be a multiple of %d",
                      phrase_bytes(row_bytes).text, EXEC_CHUNK_BYTES);
    if (map->swizzle_bytes && row_bytes > map->swizzle_bytes)
        return phrase("a row of the box has %u bytes, and the swizzle allows %u", row_bytes,
                      map->swizzle_bytes);
    uint64_t bytes = row_bytes;
    for (uint32_t i = 1; i < map->dimensions; i++)
        bytes *= (uint64_t)(map->box[i] + map->steps[i] - 1) / map->steps[i];
    return bytes > most_bytes ? phrase("the box has %s, more than shared memory can hold",
                                       phrase_bytes(bytes).text)
                              : (Phrase){""};
}

static Phrase read_map(Call *call, ExecTensorMap *map)
{
    const uint64_t *arguments = call->arguments;
    const uint64_t type = arguments[ARGUMENT_TYPE];
    g_assert(type < G_N_ELEMENTS(types));
    map->address = arguments[ARGUMENT_ADDRESS];
    map->dimensions = (uint8_t)arguments[ARGUMENT_DIMENSIONS];
    map->type = (uint8_t)types[type];
    if (arguments[ARGUMENT_SWIZZLE])
        map->swizzle_bytes = (uint8_t)(EXEC_CHUNK_BYTES << arguments[ARGUMENT_SWIZZLE]);
    map->fills_with_nan = (uint8_t)arguments[ARGUMENT_FILL];
    map->flushes =
        type == CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ || type == CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ;

    uint32_t box[EXEC_TENSOR_DIMENSIONS] = {0};
    uint32_t steps[EXEC_TENSOR_DIMENSIONS] = {0};
    const size_t count = map->dimensions;
    const ChildPiece arrays[] = {
        {arguments[ARGUMENT_SIDES], (uint8_t *)map->sides, count * sizeof *map->sides},
        {arguments[ARGUMENT_BOX], (uint8_t *)box, count * sizeof *box},
        {arguments[ARGUMENT_STEPS], (uint8_t *)steps, count * sizeof *steps},
        {arguments[ARGUMENT_STRIDES], (uint8_t *)map->strides, (count - 1) * sizeof *map->strides}};
    child_gather(&call->card->child, arrays, G_N_ELEMENTS(arrays) - (count == 1));
    for (uint32_t i = 0; i < count; i++) {
        const Phrase fault = fault_in_dimension(map, i, box[i], steps[i]);
        if (fault.text[0])
            return fault;
        map->box[i] = (uint16_t)box[i];
        map->steps[i] = (uint8_t)steps[i];
    }
    return fault_in_box(map, call->card->options.model->shared_bytes);
}

static cudaError_t give_map(Call *call, ExecTensorMap *map, Phrase fault)
{
    if (fault.text[0]) {
        SimFinding *finding = call_finding(call, cudaErrorInvalidValue, SIM_API_ERROR, NULL);
        if (finding) {
            finding_headline(finding, "`%s` fails with CUDA_ERROR_INVALID_VALUE", call->name);
            finding_detail(finding, "%s.", fault.text);
        }
        return cudaErrorInvalidValue;
    }
    uint8_t bytes[EXEC_TENSOR_MAP_BYTES] = {0};
    map->seal = exec_tensor_map_seal(map);
    return call_give(call, call->arguments[ARGUMENT_MAP], memcpy(bytes, map, sizeof *map),
                     sizeof bytes);
}

static cudaError_t encode_tiled(Call *call)
{
    const CardModel *model = call->card->options.model;
    if (architecture_number(model->architecture) < LEAST_ARCHITECTURE)
        return call_fail(call, cudaErrorNotSupported, "the %s has no tensor copies", model->name);
    if (call->arguments[ARGUMENT_INTERLEAVE] != CU_TENSOR_MAP_INTERLEAVE_NONE)
        return call_unsupported(call, "interleaved tensors");
    ExecTensorMap map;
    memset(&map, 0, sizeof map); // the padding too, since the child gets all of it
    Phrase fault = fault_in_choices(call->arguments);
    if (!fault.text[0])
        fault = read_map(call, &map);
    return give_map(call, &map, fault);
}

static cudaError_t replace_address(Call *call)
{
    ExecTensorMap map = {0};
    Phrase fault = fault_in_addresses(call->arguments[ARGUMENT_MAP], call->arguments[1]);
    if (!fault.text[0]) {
        child_read(&call->card->child, call->arguments[ARGUMENT_MAP], &map, sizeof map);
        if (map.seal != exec_tensor_map_seal(&map))
            fault = phrase("the map is not one that cuTensorMapEncodeTiled made");
    }
    map.address = call->arguments[1];
    return give_map(call, &map, fault);
}

// The runtime's last error is not the driver's concern.
const Entry tensor_map_entries[] = {
    {"cuTensorMapEncodeTiled", encode_tiled, ENTRY_UNCOUNTED},
    {"cuTensorMapReplaceAddress", replace_address, ENTRY_UNCOUNTED},
    {0},
};
