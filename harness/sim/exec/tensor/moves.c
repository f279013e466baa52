// A matrix in memory is moved in pieces, one for each lane of a request. Neighbouring lanes take
// the same piece of neighbouring rows, as the lanes of an ldmatrix do.
#include "sim/exec/tensor/moves.h"

#include "sim/exec/ops/access.h"
#include "sim/exec/ops/layout.h"
#include "sim/exec/state/undefined.h"
#include "sim/exec/tensor/fragment.h"

enum { MOST_REQUESTS = 2, MOST_PIECES = MOST_REQUESTS * LANES, WORD_BYTES = 4 };

typedef struct {
    const PtxFragment *fragment;
    bool lies_across;
    uint32_t element_bytes;
    uint32_t unit_bytes; // what goes between one piece and one register
    uint32_t rows;
    uint32_t piece_shift;
    uint32_t piece_count;
    ExecPlaces requests[MOST_REQUESTS];
} Matrix;

static bool is_wmma(const ExecRun *run)
{
    return run->instruction->op == PTX_OP_WMMA_LOAD || run->instruction->op == PTX_OP_WMMA_STORE;
}

// Nothing says that these order a warp's accesses, but a card makes its lanes meet for them, and
// most code counts on that.
static void meet(const ExecRun *run)
{
    const ExecThreads threads = exec_threads(run, UINT32_MAX);
    if (!run->is_unchecked)
        EXEC_ANNOUNCE(run, warp_sync, &threads, EXEC_WARP_BARRIER);
}

static bool lanes_agree(ExecRun *run)
{
    const uint64_t width = run->instruction->space == PTX_SPACE_SHARED ? UINT32_MAX : UINT64_MAX;
    const uint64_t *const addresses = exec_source(run, 0);
    const uint64_t *const strides = exec_source(run, 1);
    exec_use_operand(run, run->instruction->sources[1], UINT32_MAX, EXEC_USE_ADDRESS);
    for (uint32_t lane = 1; lane < LANES; lane++) {
        if (((addresses[lane] ^ addresses[0]) & width) || (uint32_t)(strides[lane] ^ strides[0])) {
            exec_stop_diverged(run, &(ExecDivergence){.kind = EXEC_DIVERGENT_OPERANDS,
                                                      .first = exec_threads(run, 1),
                                                      .second = exec_threads(run, 1U << lane)});
            return false;
        }
    }
    return true;
}

// The ISA wants each row aligned to a lane's whole fragment, and CUDA's guide only to a chunk.
static bool find_wmma_pieces(ExecRun *run, const Matrix *matrix, uint64_t *addresses)
{
    const uint32_t alignment = matrix->fragment->registers * WORD_BYTES;
    const uint64_t first = exec_source(run, 0)[0];
    const ExecTarget start =
        exec_aim(run, EXEC_LOAD, run->instruction->space, first + exec_displacement(run));
    const ExecTarget stride = {
        start.space, (uint64_t)(uint32_t)exec_source(run, 1)[0] * matrix->element_bytes, NULL};
    for (uint32_t piece = 0; piece < MOST_PIECES; piece++)
        addresses[piece] = first + piece % matrix->rows * stride.address +
                           (piece / matrix->rows << matrix->piece_shift);
    return lanes_agree(run) &&
           exec_check_multiple(run, &start, alignment, "the address of a fragment") &&
           exec_check_multiple(run, &stride, MIN(alignment, EXEC_CHUNK_BYTES),
                               "the stride of a fragment, in bytes,");
}

static uint32_t lanes_of_request(const Matrix *matrix, uint32_t request)
{
    return (uint32_t)exec_low_bits(MIN(matrix->piece_count - request * LANES, LANES));
}

// False if nothing is to be moved.
static bool find_matrix(ExecRun *run, ExecAccessKind kind, Matrix *matrix)
{
    const PtxMatrixForm *const form = exec_running_form(run);
    const PtxFragment *const fragment = &form->d;
    matrix->fragment = fragment;
    matrix->lies_across = form->d_lies_across;
    matrix->element_bytes = ptx_type_bits(fragment->type) / 8;
    matrix->unit_bytes = matrix->lies_across ? matrix->element_bytes : WORD_BYTES;
    matrix->rows = matrix->lies_across ? fragment->length : fragment->lines;
    const uint32_t bytes = fragment->lines * fragment->length * matrix->element_bytes;
    const uint32_t piece_bytes =
        MIN(MIN(bytes / matrix->rows, EXEC_CHUNK_BYTES), is_wmma(run) ? bytes / LANES : bytes);
    matrix->piece_shift = lowest_lane(piece_bytes);
    matrix->piece_count = bytes / piece_bytes;

    uint64_t addresses[MOST_PIECES];
    if (is_wmma(run) && !find_wmma_pieces(run, matrix, addresses))
        return false;
    for (uint32_t request = 0; request * LANES < matrix->piece_count; request++) {
        run->lanes = lanes_of_request(matrix, request);
        exec_use_operand(run, run->instruction->sources[0], UINT64_MAX, EXEC_USE_ADDRESS);
        exec_resolve(run, &matrix->requests[request], kind, run->instruction->space, piece_bytes,
                     is_wmma(run) ? &addresses[(size_t)request * LANES] : exec_source(run, 0),
                     exec_displacement(run));
    }
    run->lanes = UINT32_MAX;
    return !exec_has_stopped(run);
}

// Where a unit is, counting through the bytes of all the pieces.
static uint32_t locate(const Matrix *matrix, ExecCell first, uint32_t lane)
{
    const ExecCell cell = exec_lanes_cell(matrix->fragment, first, lane);
    const uint32_t row = matrix->lies_across ? cell.along : cell.line;
    const uint32_t byte = (matrix->lies_across ? cell.line : cell.along) * matrix->element_bytes;
    const uint32_t piece = (byte >> matrix->piece_shift) * matrix->rows + row;
    return piece << matrix->piece_shift | (byte & ((1U << matrix->piece_shift) - 1));
}

// The unit that begins at this byte of a register.
static ExecCell first_cell(const Matrix *matrix, uint32_t number, uint32_t byte)
{
    return exec_first_cell(matrix->fragment, (number * WORD_BYTES + byte) / matrix->element_bytes);
}

// Returns whether all that was read is defined. A piece that faulted is zeros.
static bool read_pieces(ExecRun *run, Matrix *matrix, uint8_t *packed)
{
    const uint32_t size = 1U << matrix->piece_shift;
    uint32_t common = UINT32_MAX;
    memset(packed, 0, (size_t)matrix->piece_count * size);
    for (uint32_t request = 0; request * LANES < matrix->piece_count; request++) {
        ExecPlaces *const places = &matrix->requests[request];
        exec_announce_access(run, places);
        FOR_EACH_LANE (lane, places->lanes) {
            uint8_t *const piece = packed + ((size_t)request * LANES + lane) * size;
            for (uint32_t at = 0; at < size; at += WORD_BYTES) {
                memcpy(piece + at, places->bytes[lane] + at, WORD_BYTES);
                common &= (uint32_t)exec_read_bytes(places->states[lane] + at, WORD_BYTES);
            }
        }
    }
    return common == UINT32_MAX;
}

typedef struct {
    const ExecPlaces *places; // NULL if the piece faulted
    uint32_t lane;
    uint32_t offset;
} Unit;

static Unit unit_at(const Matrix *matrix, uint32_t position)
{
    const uint32_t piece = position >> matrix->piece_shift;
    const ExecPlaces *const places = &matrix->requests[piece / LANES];
    return (Unit){places->lanes >> piece % LANES & 1 ? places : NULL, piece % LANES,
                  position - (piece << matrix->piece_shift)};
}

static void load_taints(ExecRun *run, const Matrix *matrix, PtxOperand result, uint32_t number)
{
    const uint32_t size = matrix->unit_bytes;
    for (uint32_t byte = 0; byte < WORD_BYTES; byte += size) {
        const ExecCell first = first_cell(matrix, number, byte);
        for (uint32_t lane = 0; lane < LANES; lane++) {
            const Unit unit = unit_at(matrix, locate(matrix, first, lane));
            if (!unit.places || exec_read_bytes(unit.places->states[unit.lane] + unit.offset,
                                                size) == exec_low_bits(8 * size))
                continue;
            ExecTaint taint = exec_taint_in_memory(run, unit.places, unit.lane, unit.offset, size);
            taint.bits <<= 8 * byte;
            exec_add_taint(run, result, lane, taint);
        }
    }
}

static void load_register(const Matrix *matrix, const uint8_t *packed, uint32_t number,
                          uint64_t *values)
{
    memset(values, 0, sizeof(ExecVector));
    for (uint32_t byte = 0; byte < WORD_BYTES; byte += matrix->unit_bytes) {
        const ExecCell first = first_cell(matrix, number, byte);
        for (uint32_t lane = 0; lane < LANES; lane++)
            values[lane] |=
                exec_read_bytes(packed + locate(matrix, first, lane), matrix->unit_bytes)
                << 8 * byte;
    }
}

void exec_load_fragment(ExecRun *run)
{
    Matrix matrix;
    uint8_t packed[MOST_PIECES * EXEC_CHUNK_BYTES];
    meet(run);
    const bool is_found = find_matrix(run, EXEC_LOAD, &matrix);
    const bool is_defined = !is_found || read_pieces(run, &matrix, packed);
    const PtxOperand *const results = ptx_listed_results(exec_running_body(run), run->instruction);
    for (uint32_t i = 0; i < matrix.fragment->registers; i++) {
        const uint32_t number = i % ptx_fragment_distinct_registers(matrix.fragment);
        exec_write_uniform(run, results[i], 0);
        if (is_found)
            load_register(&matrix, packed, number, run->frame->registers[results[i]].of);
        if (!is_defined)
            load_taints(run, &matrix, results[i], number);
    }
    meet(run);
}

static void store_taints(ExecRun *run, const Matrix *matrix, PtxOperand source, uint32_t number)
{
    for (uint32_t byte = 0; run->frame->undefined[source] && byte < WORD_BYTES;
         byte += matrix->unit_bytes) {
        const ExecCell first = first_cell(matrix, number, byte);
        FOR_EACH_LANE (lane, run->frame->undefined[source]) {
            const Unit unit = unit_at(matrix, locate(matrix, first, lane));
            ExecTaint taint = exec_taint_of(run, source, lane);
            taint.bits >>= 8 * byte;
            if (unit.places &&
                exec_store_taint(run, taint, lane, unit.places->global_lanes >> unit.lane & 1,
                                 unit.places->states[unit.lane] + unit.offset, matrix->unit_bytes))
                return;
        }
    }
}

void exec_store_fragment(ExecRun *run)
{
    Matrix matrix;
    uint8_t packed[MOST_PIECES * EXEC_CHUNK_BYTES];
    meet(run);
    if (!find_matrix(run, EXEC_STORE, &matrix))
        return;
    const PtxOperand *const sources = ptx_listed_sources(exec_running_body(run), run->instruction);
    const uint32_t count = ptx_fragment_distinct_registers(matrix.fragment);
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t *const values = exec_values(run->frame, sources[i]);
        for (uint32_t byte = 0; byte < WORD_BYTES; byte += matrix.unit_bytes) {
            const ExecCell first = first_cell(&matrix, i, byte);
            for (uint32_t lane = 0; lane < LANES; lane++)
                exec_write_bytes(packed + locate(&matrix, first, lane), values[lane] >> 8 * byte,
                                 matrix.unit_bytes);
        }
    }
    for (uint32_t request = 0; request * LANES < matrix.piece_count; request++)
        exec_write_packed(run, &matrix.requests[request],
                          packed + (request * LANES << matrix.piece_shift));
    for (uint32_t i = 0; i < count; i++)
        store_taints(run, &matrix, sources[i], i);
    meet(run);
}

void exec_transpose_fragment(ExecRun *run)
{
    const PtxOperand source = run->instruction->sources[0];
    const PtxOperand result = run->instruction->results[0];
    ExecVector turned = {{0}};
    ExecTaint taints[LANES][2];
    for (uint32_t lane = 0; lane < LANES; lane++) {
        const uint32_t row = lane / EXEC_LANES_IN_A_LINE;
        for (uint32_t half = 0; half < 2; half++) {
            const uint32_t column = lane % EXEC_LANES_IN_A_LINE * 2 + half;
            const uint32_t other = column * EXEC_LANES_IN_A_LINE + row / 2;
            turned.of[lane] |= (exec_source(run, 0)[other] >> 16 * (row % 2) & UINT16_MAX)
                               << 16 * half;
            taints[lane][half] = exec_taint_of(run, source, other);
            taints[lane][half].bits = (taints[lane][half].bits >> 16 * (row % 2) & UINT16_MAX)
                                      << 16 * half;
        }
    }
    exec_end_result(run, result, turned.of);
    for (uint32_t i = 0; i < 2 * LANES; i++)
        exec_add_taint(run, result, i / 2, taints[i / 2][i % 2]);
}
