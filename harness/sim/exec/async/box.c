// Walks a box row by row. What lies outside the tensor is filled in by a load, and skipped by a
// store.
#include "sim/exec/async/box.h"

#include "sim/exec/number/narrow.h"
#include "sim/exec/ops/layout.h"
#include "sim/exec/state/undefined.h"

// A card repeats these two bytes, which make a NaN of any width.
enum { NAN_FILLING = 0x7ff7 };

static bool refuse(ExecRun *run, const char *reason)
{
    exec_stop(run, exec_threads(run, run->lanes), EXEC_ILLEGAL, "%s", reason);
    return false;
}

static uint32_t element_bytes(const ExecTensorMap *map)
{
    return ptx_type_bits((PtxType)map->type) / 8;
}

// The seal could have been forged.
static bool is_sound(const ExecTensorMap *map)
{
    bool is_sound = map->seal == exec_tensor_map_seal(map) &&
                    map->dimensions <= EXEC_TENSOR_DIMENSIONS && map->type >= PTX_TYPE_U8 &&
                    map->type <= PTX_TYPE_TF32 &&
                    map->box[0] * element_bytes(map) % EXEC_CHUNK_BYTES == 0;
    uint64_t elements = 1;
    for (uint32_t i = 0; is_sound && i < map->dimensions; i++) {
        is_sound = map->steps[i] > 0 && map->box[i] > 0 && map->box[i] <= EXEC_TENSOR_BOX_SIDE &&
                   map->sides[i] <= UINT64_C(1) << 32;
        elements *= is_sound ? (uint64_t)(map->box[i] + map->steps[i] - 1) / map->steps[i] : 1;
    }
    return is_sound && elements <= EXEC_MAX_SHARED_BYTES;
}

static bool read_map(ExecRun *run, uint64_t address, ExecTensorMap *map)
{
    const ExecTarget target = exec_aim(run, EXEC_LOAD, PTX_SPACE_GENERIC, address);
    ExecPiece piece = {.size = EXEC_TENSOR_MAP_BYTES, .kind = EXEC_LOAD};
    if (target.region &&
        (target.region->space == PTX_SPACE_LOCAL || target.region->space == PTX_SPACE_SHARED))
        return refuse(run, "a tensor map has to be in global or constant memory, or be a parameter "
                           "that is declared __grid_constant__");
    if (!exec_resolve_piece(run, &target, &piece) ||
        !exec_check_multiple(run, &target, EXEC_TENSOR_MAP_ALIGNMENT,
                             "the address of a tensor map")) {
        exec_stop(run, exec_threads(run, run->lanes), EXEC_FAULTED, "a thread used a bad address");
        return false;
    }
    memcpy(map, piece.region->bytes + piece.offset, sizeof *map);
    return is_sound(map) ||
           refuse(run, "the tensor map is not one that cuTensorMapEncodeTiled made");
}

bool exec_box_find(ExecRun *run, const PtxBulkForm *form, ExecBox *box)
{
    const uint32_t lane = lowest_lane(run->lanes);
    *box = (ExecBox){.is_load = form->to == PTX_SPACE_SHARED};
    if (!read_map(run, exec_source(run, box->is_load ? PTX_BULK_FROM : PTX_BULK_TO)[lane],
                  &box->map))
        return false;
    if (box->map.dimensions != form->dimensions)
        return refuse(run,
                      "the instruction and its tensor map differ in their number of dimensions");
    const PtxOperand *const coordinates =
        ptx_listed_sources(exec_running_body(run), run->instruction);
    for (uint32_t i = 0; i < form->dimensions; i++) {
        exec_use_operand(run, coordinates[i], UINT32_MAX, EXEC_USE_ADDRESS);
        box->corner[i] = (int32_t)exec_values(run->frame, coordinates[i])[lane];
        if (box->corner[i] < 0 && !box->is_load)
            return refuse(run, "only a load's box may begin at a negative coordinate");
    }
    const ExecTarget start = {PTX_SPACE_GLOBAL, (uint64_t)box->corner[0] * element_bytes(&box->map),
                              NULL};
    return exec_check_multiple(run, &start, EXEC_CHUNK_BYTES,
                               "a box's first coordinate, in bytes,");
}

// One row of the box.
typedef struct {
    uint64_t shared;
    ExecTarget global; // of its first byte that is in the tensor
    uint32_t begin;    // those bytes, counted from the row's start
    uint32_t end;
} Row;

static void fill(ExecTransfer *transfer, const ExecBox *box, ExecTarget to, uint32_t size)
{
    uint8_t *const bytes = size > 0 && box->is_load ? exec_transfer_fill(transfer, to, size) : NULL;
    if (bytes)
        memset(bytes, 0, size);
    for (uint32_t at = 0; bytes && box->map.fills_with_nan && at + 1 < size; at += 2)
        exec_write_bytes(bytes + at, NAN_FILLING, 2);
}

static void round_to_tf32(uint8_t *bytes, uint32_t size)
{
    for (uint32_t at = 0; at < size; at += sizeof(uint32_t)) {
        const uint32_t bits = (uint32_t)exec_read_bytes(bytes + at, sizeof bits);
        exec_write_bytes(bytes + at, exec_round_to_tf32(bits, PTX_ROUND_NEAREST), sizeof bits);
    }
}

static ExecTarget past(ExecTarget target, uint64_t bytes)
{
    target.address += bytes;
    return target;
}

// Copies the bytes from `at` to `stop` of a row, which lie together in shared memory.
static void copy_part(ExecTransfer *transfer, const ExecBox *box, const Row *row, uint32_t at,
                      uint32_t stop)
{
    const uint32_t swizzle = box->map.swizzle_bytes;
    const ExecTarget shared =
        exec_aim(transfer->run, EXEC_LOAD, PTX_SPACE_SHARED,
                 swizzle ? exec_swizzle(row->shared + at, swizzle) : row->shared + at);
    const uint32_t begin = CLAMP(row->begin, at, stop);
    const uint32_t end = CLAMP(row->end, begin, stop);
    fill(transfer, box, shared, begin - at);
    const ExecTarget near = past(shared, begin - at);
    const ExecTarget far = past(row->global, begin - row->begin);
    uint8_t *const moved = begin == end
                               ? NULL
                               : exec_transfer_move(transfer, box->is_load ? near : far,
                                                    box->is_load ? far : near, end - begin);
    if (moved && box->is_load && box->map.type == PTX_TYPE_TF32)
        round_to_tf32(moved, end - begin);
    fill(transfer, box, past(shared, end - at), stop - end);
}

// A card stores the whole of a row's last chunk, which may cover padding after the tensor's edge.
// The ISA promises otherwise, so what would pass the end of the allocation is no fault.
static uint32_t spill_of(const Row *row)
{
    const ExecRegion *const region = row->global.region;
    const uint64_t end = row->global.address + row->end;
    if (!region || end >= region->base + region->size)
        return 0;
    return (uint32_t)MIN(-row->end % EXEC_CHUNK_BYTES, region->base + region->size - end);
}

// `place` is the row's, along each dimension of the box.
static Row find_row(ExecRun *run, const ExecBox *box, const uint32_t *place)
{
    const ExecTensorMap *const map = &box->map;
    const int64_t first = CLAMP(-box->corner[0], 0, map->box[0]);
    const int64_t last = CLAMP((int64_t)map->sides[0] - box->corner[0], first, map->box[0]);
    uint64_t address = map->address + (uint64_t)(box->corner[0] + first) * element_bytes(map);
    for (uint32_t i = 1; i < map->dimensions; i++) {
        const uint64_t coordinate = (uint64_t)(box->corner[i] + place[i]);
        if (coordinate >= map->sides[i])
            return (Row){0};
        address += coordinate * map->strides[i - 1];
    }
    Row row = {.global = exec_aim(run, EXEC_LOAD, PTX_SPACE_GLOBAL, address),
               .begin = (uint32_t)first * element_bytes(map),
               .end = (uint32_t)last * element_bytes(map)};
    if (!box->is_load)
        row.end += spill_of(&row);
    return row;
}

static bool next_row(const ExecTensorMap *map, uint32_t *place)
{
    for (uint32_t i = 1; i < map->dimensions; i++) {
        place[i] += map->steps[i];
        if (place[i] < map->box[i])
            return true;
        place[i] = 0;
    }
    return false;
}

void exec_box_copy(ExecTransfer *transfer, const ExecBox *box, uint64_t shared_address)
{
    const ExecTensorMap *const map = &box->map;
    const uint32_t row_bytes = map->box[0] * element_bytes(map);
    const uint32_t part_bytes = map->swizzle_bytes ? EXEC_CHUNK_BYTES : row_bytes;
    transfer->update.type = map->type == PTX_TYPE_TF32 ? PTX_TYPE_F32 : (PtxType)map->type;
    transfer->flushes = map->flushes;
    uint32_t place[EXEC_TENSOR_DIMENSIONS] = {0};
    do {
        Row row = find_row(transfer->run, box, place);
        row.shared = shared_address;
        for (uint32_t at = 0; at < row_bytes; at += part_bytes)
            copy_part(transfer, box, &row, at, at + part_bytes);
        shared_address += MAX(row_bytes, map->swizzle_bytes);
        transfer->bytes += row_bytes;
    } while (next_row(map, place) && !exec_has_stopped(transfer->run));
}
