// Multiplies a tile of 8 by 8 at a time, which is two elements for each lane.
#include "sim/exec/tensor/product.h"

#include "sim/exec/ops/layout.h"
#include "sim/exec/state/undefined.h"

enum { TILE = PTX_TILE_LINES, MOST_ELEMENTS = 2 * PTX_MOST_FRAGMENT_REGISTERS };

typedef float Row __attribute__((vector_size(TILE * sizeof(float))));

void exec_factor_taint(ExecFactor *factor, uint32_t line, ExecTaint taint)
{
    if (!factor->has_taints)
        memset(factor->taints, 0, factor->lines * sizeof(ExecTaint));
    factor->has_taints = true;
    factor->taints[line] = taint;
}

// Without a branch or a subnormal float, either of which would be slow.
EXEC_INLINE float half_value(uint32_t bits)
{
    const uint32_t fields = (bits & 0x7fff) << 13;
    const uint32_t exponent = bits & 0x7c00;
    const float normal = exec_as_float(fields + (exponent == 0x7c00 ? 0x70000000U : 0x38000000U));
    const float magnitude = exponent == 0 ? (float)(int32_t)(bits & 0x3ff) * 0x1p-24F : normal;
    return bits & 0x8000 ? -magnitude : magnitude;
}

#define EVERY_ELEMENT(size, expression)                                                            \
    for (size_t i = 0; i < count; i++) {                                                           \
        const uint32_t bits = (uint32_t)exec_read_bytes(bytes + i * (size), size);                 \
        values[i] = (expression);                                                                  \
    }

EXEC_INLINE void decode(PtxType type, const uint8_t *restrict bytes, size_t count,
                        float *restrict values)
{
    if (type == PTX_TYPE_F16)
        EVERY_ELEMENT(2, half_value(bits))
    else if (type == PTX_TYPE_BF16)
        EVERY_ELEMENT(2, exec_as_float(bits << 16))
    else if (type == PTX_TYPE_TF32)
        EVERY_ELEMENT(4, exec_as_float(bits & ~(uint32_t)EXEC_TF32_UNUSED_BITS))
    else if (type == PTX_TYPE_S8)
        EVERY_ELEMENT(1, (float)(int8_t)bits)
    else if (type == PTX_TYPE_U8)
        EVERY_ELEMENT(1, (float)(int32_t)bits)
    else
        EVERY_ELEMENT(1, exec_fp8_value(bits, type))
}

EXEC_VERSIONS(decoders, (PtxType type, const uint8_t *bytes, size_t count, float *values),
              decode(type, bytes, count, values));

void exec_decode_factors(ExecVectorSet set, PtxType type, const uint8_t *bytes, uint32_t count,
                         float *values)
{
    decoders[set](type, bytes, count, values);
}

void exec_factor_from_registers(ExecRun *run, const PtxFragment *fragment,
                                const PtxOperand *sources, ExecFactor *factor)
{
    const uint32_t count = fragment->run; // in a register
    exec_factor_begin(factor, fragment->lines);
    for (uint32_t i = 0; i < ptx_fragment_distinct_registers(fragment); i++) {
        const uint64_t *const held = exec_values(run->frame, sources[i]);
        uint32_t words[LANES];
        float values[LANES * sizeof(uint32_t)];
        for (uint32_t lane = 0; lane < LANES; lane++)
            words[lane] = (uint32_t)held[lane];
        exec_decode_factors(run->device->vectors, fragment->type, (const uint8_t *)words,
                            LANES * count, values);

        // The four lanes of a line hold neighbouring elements of it.
        const ExecCell first = exec_first_cell(fragment, i * count);
        const uint32_t width = EXEC_LANES_IN_A_LINE * count;
        for (uint32_t along = 0; along < width; along++)
            for (uint32_t line = 0; line < TILE; line++)
                factor->values[(first.along + along) * factor->lines + first.line + line] =
                    values[line * width + along];
        FOR_EACH_LANE (lane, run->frame->undefined[sources[i]]) {
            const ExecTaint taint = exec_taint_of(run, sources[i], lane);
            if ((uint32_t)taint.bits != 0)
                exec_factor_taint(factor, exec_lanes_cell(fragment, first, lane).line, taint);
        }
    }
}

// `sums` gets the tile row by row, so that lane l's elements are at 2 * l.
EXEC_INLINE void multiply_tile(const ExecFactor *down, const ExecFactor *across, ExecCell corner,
                               uint32_t length, float *sums)
{
    Row rows[TILE] = {{0}};
    for (uint32_t k = 0; k < length; k++) {
        const float *const column = &down->values[k * down->lines + corner.line];
        Row row;
        memcpy(&row, &across->values[k * across->lines + corner.along], sizeof row);
        for (uint32_t line = 0; line < TILE; line++)
            rows[line] += column[line] * row;
    }
    memcpy(sums, rows, sizeof rows);
}

// Adds one element of each lane to a sum, which is at every other place of `sums`.
EXEC_INLINE void accumulate(const PtxInstruction *instruction, const PtxMatrixForm *form,
                            const float *sums, const uint64_t *addends, uint32_t shift,
                            uint32_t *restrict results)
{
    const float sign = form->is_negated ? -1 : 1;
    if (form->c.type == PTX_TYPE_F32 && form->d.type == PTX_TYPE_F32) {
        for (size_t lane = 0; lane < LANES; lane++)
            results[lane] = exec_float_bits(exec_as_float(addends[lane]) + sign * sums[2 * lane]);
    } else if (form->d.type == PTX_TYPE_S32) {
        const bool saturates = instruction->flags & PTX_FLAG_FINITE;
        for (size_t lane = 0; lane < LANES; lane++) {
            const int64_t sum = (int64_t)(int32_t)addends[lane] + (int32_t)sums[2 * lane];
            results[lane] = (uint32_t)(saturates ? CLAMP(sum, INT32_MIN, INT32_MAX) : sum);
        }
    } else {
        for (size_t lane = 0; lane < LANES; lane++) {
            const double sum = exec_float_value(addends[lane] >> shift, form->c.type, false) +
                               sign * sums[2 * lane];
            results[lane] = (uint32_t)round_double(sum, form->d.type, PTX_ROUND_NEAREST);
        }
    }
}

typedef struct {
    const ExecFactor *down; // its lines are those of the result
    const ExecFactor *across;
    const PtxOperand *addends;
} Terms;

// Where a lane's element is in the registers of an accumulator.
typedef struct {
    uint32_t number;
    uint32_t shift;
} Slot;

static Slot slot_of(const PtxFragment *fragment, uint32_t element)
{
    const uint32_t bit = element * ptx_type_bits(fragment->type);
    return (Slot){bit / 32, bit % 32};
}

EXEC_INLINE void compute(const ExecRun *run, const Terms *terms, uint32_t (*results)[LANES])
{
    const PtxMatrixForm *const form = exec_running_form(run);
    for (uint32_t element = 0; element < ptx_fragment_elements(&form->d); element += 2) {
        float sums[TILE * TILE + 1] = {0};
        multiply_tile(terms->down, terms->across, exec_first_cell(&form->d, element),
                      form->a.length, sums);
        for (uint32_t i = 0; i < 2; i++) {
            const Slot slot = slot_of(&form->c, element + i);
            const PtxOperand addend =
                terms->addends ? terms->addends[slot.number] : PTX_OPERAND_ZERO;
            accumulate(run->instruction, form, sums + i, exec_values(run->frame, addend),
                       slot.shift, results[element + i]);
        }
    }
}

EXEC_INLINE void write_results(ExecRun *run, uint32_t (*results)[LANES])
{
    const PtxFragment *const fragment = &exec_running_form(run)->d;
    const PtxOperand *const registers =
        ptx_listed_results(exec_running_body(run), run->instruction);
    for (size_t i = 0; i < fragment->registers; i++) {
        uint64_t *const values = run->frame->registers[registers[i]].of;
        // NOLINTBEGIN(clang-analyzer-core.*): the registers hold just the elements worked out
        for (size_t lane = 0; lane < LANES; lane++)
            values[lane] = fragment->type == PTX_TYPE_F16
                               ? results[2 * i][lane] | results[2 * i + 1][lane] << 16
                               : results[i][lane];
        // NOLINTEND(clang-analyzer-core.*)
        run->frame->undefined[registers[i]] = 0;
    }
}

EXEC_VERSIONS(products, (ExecRun * run, const Terms *terms), {
    uint32_t results[MOST_ELEMENTS][LANES];
    compute(run, terms, results);
    write_results(run, results);
});

static ExecTaint taint_of_sum(ExecRun *run, const Terms *terms, uint32_t element, ExecCell cell,
                              uint32_t lane)
{
    const PtxFragment *const fragment = &exec_running_form(run)->c;
    const Slot slot = slot_of(fragment, element);
    ExecTaint taint =
        terms->addends ? exec_taint_of(run, terms->addends[slot.number], lane) : (ExecTaint){0};
    taint.bits &= exec_low_bits(ptx_type_bits(fragment->type)) << slot.shift;
    if (taint.bits == 0 && terms->down->has_taints)
        taint = terms->down->taints[cell.line];
    if (taint.bits == 0 && terms->across->has_taints)
        taint = terms->across->taints[cell.along];
    return taint;
}

// Rows of padding that nobody filled do no harm, as long as nobody uses what comes of them.
static void multiply_with_taints(ExecRun *run, const Terms *terms)
{
    const PtxFragment *const fragment = &exec_running_form(run)->d;
    const uint32_t count = ptx_fragment_elements(fragment);
    g_autofree ExecTaint *taints = g_new(ExecTaint, (size_t)count * LANES);
    for (uint32_t element = 0; element < count; element++) {
        const ExecCell first = exec_first_cell(fragment, element);
        for (uint32_t lane = 0; lane < LANES; lane++)
            taints[element * LANES + lane] =
                taint_of_sum(run, terms, element, exec_lanes_cell(fragment, first, lane), lane);
    }
    products[run->device->vectors](run, terms);
    const PtxOperand *const results = ptx_listed_results(exec_running_body(run), run->instruction);
    for (uint32_t i = 0; i < count * LANES; i++) {
        const Slot slot = slot_of(fragment, i / LANES);
        taints[i].bits =
            taints[i].bits ? exec_low_bits(ptx_type_bits(fragment->type)) << slot.shift : 0;
        taints[i].is_computed = true;
        exec_add_taint(run, results[slot.number], i % LANES, taints[i]);
    }
}

void exec_multiply(ExecRun *run, const ExecFactor *a, const ExecFactor *b,
                   const PtxOperand *addends)
{
    const PtxMatrixForm *const form = exec_running_form(run);
    const Terms terms = {form->is_swapped ? b : a, form->is_swapped ? a : b, addends};
    uint32_t undefined = a->has_taints || b->has_taints;
    for (uint32_t i = 0; addends && i < form->c.registers; i++)
        undefined |= run->frame->undefined[addends[i]];
    if (undefined)
        multiply_with_taints(run, &terms);
    else
        products[run->device->vectors](run, &terms);
    exec_charge(run, ptx_fragment_elements(&form->d));
}

void exec_mma(ExecRun *run)
{
    const PtxMatrixForm *const form = exec_running_form(run);
    const PtxOperand *const sources = ptx_listed_sources(exec_running_body(run), run->instruction);
    ExecFactor a, b;
    exec_factor_from_registers(run, &form->a, sources, &a);
    exec_factor_from_registers(run, &form->b, sources + form->a.registers, &b);
    exec_multiply(run, &a, &b, sources + form->a.registers + form->b.registers);
}
