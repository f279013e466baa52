// In shared memory a factor is made of tiles of 8 rows, each of which is a chunk or, with a
// swizzle, several. A row is usually a part of one line. In a transposed factor it has one element
// of each of several lines.
#include "sim/exec/tensor/wgmma.h"

#include "sim/exec/ops/layout.h"
#include "sim/exec/state/undefined.h"
#include "sim/exec/tensor/product.h"
#include "sim/exec/tensor/promises.h"

enum { DESCRIPTOR_A, DESCRIPTOR_B, KEEPS_ACCUMULATORS };

typedef struct {
    uint64_t start;
    uint64_t leading;
    uint64_t stride;
    uint64_t pattern_offset; // from where the swizzle's pattern would begin to where it does
    uint32_t row_bytes;
    bool lies_across;
} Layout;

static uint32_t field_of(uint64_t descriptor, uint32_t shift)
{
    return (uint32_t)(descriptor >> shift & exec_low_bits(14)) * EXEC_CHUNK_BYTES;
}

static Layout layout_of(ExecRun *run, size_t source, bool lies_across)
{
    static const uint32_t row_bytes[] = {EXEC_CHUNK_BYTES, 128, 64, 32};
    const uint64_t descriptor = exec_source(run, source)[0];
    exec_use_operand(run, run->instruction->sources[source], UINT64_MAX, EXEC_USE_ADDRESS);
    return (Layout){.start = exec_address_of_descriptor(run, field_of(descriptor, 0)),
                    .leading = field_of(descriptor, 16),
                    .stride = field_of(descriptor, 32),
                    .pattern_offset = (descriptor >> 49 & 7) * 128,
                    .row_bytes = row_bytes[descriptor >> 62],
                    .lies_across = lies_across};
}

// The address of this chunk of this row, with the factor taken as a plain array of rows.
static uint64_t chunk_address(const Layout *layout, uint32_t row, uint32_t chunk)
{
    const uint32_t chunks = layout->row_bytes / EXEC_CHUNK_BYTES;
    const bool trades_strides = layout->lies_across && chunks == 1;
    const uint64_t address =
        layout->start + row / PTX_TILE_LINES * (trades_strides ? layout->leading : layout->stride) +
        (uint64_t)(row % PTX_TILE_LINES) * layout->row_bytes +
        (chunk >> lowest_lane(chunks)) * (trades_strides ? layout->stride : layout->leading) +
        (uint64_t)(chunk & (chunks - 1)) * EXEC_CHUNK_BYTES;
    return exec_swizzle(address - layout->pattern_offset, layout->row_bytes) +
           layout->pattern_offset;
}

// Returns whether any of its bytes is undefined.
static bool read_chunk(ExecRun *run, uint64_t address, ExecPiece *piece, uint8_t *bytes)
{
    const ExecTarget target = exec_aim(run, EXEC_LOAD, PTX_SPACE_SHARED, address);
    memset(bytes, 0, EXEC_CHUNK_BYTES);
    if (exec_has_stopped(run) || !exec_resolve_piece(run, &target, piece))
        return false;
    memcpy(bytes, piece->region->bytes + piece->offset, EXEC_CHUNK_BYTES);
    if (run->is_unchecked)
        return false;
    g_array_append_vals(run->task_sources, piece, 1);
    const uint8_t *const states = piece->region->states + piece->offset;
    return (exec_read_bytes(states, 8) & exec_read_bytes(states + 8, 8)) != UINT64_MAX;
}

// Each element of the chunk is this many lines past the one before.
static void taint_lines(ExecRun *run, const ExecPiece *chunk, uint32_t size, uint32_t line,
                        uint32_t step, ExecFactor *factor)
{
    for (uint32_t at = 0; at < EXEC_CHUNK_BYTES; at += size, line += step) {
        const uint8_t *const states = chunk->region->states + chunk->offset + at;
        if (exec_read_bytes(states, size) != exec_low_bits(8 * size))
            exec_factor_taint(
                factor, line,
                exec_taint_of_bytes(run, states, chunk->region, chunk->offset + at, size));
    }
}

// Reads the fragment's number of lines, from `first_line` on, for these warps.
static void read_factor(ExecRun *run, const Layout *layout, const PtxFragment *fragment,
                        uint32_t first_line, uint32_t warps, ExecFactor *factor)
{
    const uint32_t size = ptx_type_bits(fragment->type) / 8;
    const uint32_t in_chunk = EXEC_CHUNK_BYTES / size;
    const bool across = layout->lies_across;
    const uint32_t rows = across ? fragment->length : fragment->lines;
    const uint32_t chunks = (across ? fragment->lines : fragment->length) / in_chunk;
    uint8_t bytes[EXEC_MOST_LINES * 2 * EXEC_CHUNK_BYTES];
    exec_factor_begin(factor, fragment->lines);
    for (uint32_t row = 0; row < rows; row++) {
        for (uint32_t chunk = 0; chunk < chunks; chunk++) {
            const uint64_t address = across
                                         ? chunk_address(layout, row, first_line / in_chunk + chunk)
                                         : chunk_address(layout, first_line + row, chunk);
            ExecPiece piece = {.size = EXEC_CHUNK_BYTES, .kind = EXEC_LOAD, .warps = warps};
            if (read_chunk(run, address, &piece,
                           bytes + (size_t)(row * chunks + chunk) * EXEC_CHUNK_BYTES))
                taint_lines(run, &piece, size, across ? chunk * in_chunk : row, across, factor);
        }
    }
    float by_line[G_N_ELEMENTS(factor->values)];
    exec_decode_factors(run->device->vectors, fragment->type, bytes,
                        fragment->lines * fragment->length, across ? factor->values : by_line);
    for (uint32_t k = 0; !across && k < fragment->length; k++)
        for (uint32_t line = 0; line < fragment->lines; line++)
            factor->values[k * fragment->lines + line] = by_line[line * fragment->length + k];
}

static bool is_same_for_all(ExecRun *run, const ExecFocus *warps, size_t source)
{
    const PtxOperand operand = run->instruction->sources[source];
    const uint64_t first = exec_values(warps[0].frame, operand)[0];
    for (uint32_t i = 0; i < EXEC_WARPGROUP_WARPS * LANES; i++) {
        if (exec_values(warps[i / LANES].frame, operand)[i % LANES] == first)
            continue;
        ExecDivergence divergence = {.kind = EXEC_DIVERGENT_OPERANDS,
                                     .first = exec_threads(run, 1),
                                     .second = exec_threads(run, 1U << i % LANES)};
        divergence.second.warp += i / LANES;
        exec_stop_diverged(run, &divergence);
        return false;
    }
    return true;
}

static void multiply(ExecRun *run, uint32_t warp, const ExecFactor *b)
{
    const PtxMatrixForm *const form = exec_running_form(run);
    const PtxOperand *const sources = ptx_listed_sources(exec_running_body(run), run->instruction);
    ExecFactor a;
    if (form->a.registers > 0) {
        exec_factor_from_registers(run, &form->a, sources, &a);
    } else {
        const Layout layout = layout_of(run, DESCRIPTOR_A, form->a_lies_across);
        read_factor(run, &layout, &form->a, warp * form->a.lines, 1U << warp, &a);
    }
    exec_use_operand(run, run->instruction->sources[KEEPS_ACCUMULATORS], 1, EXEC_USE_BRANCH);
    exec_multiply(run, &a, b,
                  exec_source(run, KEEPS_ACCUMULATORS)[0] & 1 ? sources + form->a.registers : NULL);
    exec_make_promises(run);
}

void exec_wgmma(ExecRun *run, const ExecFocus *warps)
{
    exec_turn_to(run, warps[0]);
    if (!is_same_for_all(run, warps, DESCRIPTOR_A) || !is_same_for_all(run, warps, DESCRIPTOR_B))
        return;
    const PtxMatrixForm *const form = exec_running_form(run);
    const ExecThreads first = exec_threads(run, UINT32_MAX);
    const Layout layout = layout_of(run, DESCRIPTOR_B, form->b_lies_across);
    ExecFactor b;
    g_array_set_size(run->task_sources, 0);
    read_factor(run, &layout, &form->b, 0, (uint32_t)exec_low_bits(EXEC_WARPGROUP_WARPS), &b);
    for (uint32_t i = 0; i < EXEC_WARPGROUP_WARPS; i++) {
        exec_turn_to(run, warps[i]);
        multiply(run, i, &b);
    }
    const ExecTask task = {.by = first,
                           .queue = EXEC_QUEUE_PRODUCTS,
                           .needs_proxy_fence = true,
                           .sources = exec_pieces_in(run->task_sources)};
    EXEC_ANNOUNCE(run, task, &task);
}
