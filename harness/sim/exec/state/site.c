// Prepares functions to run, numbers their sites and finds the sites' source lines.
#include "sim/exec/state/site.h"

#include "sim/exec/state/shared.h"

#include <stdlib.h>

struct ExecSites {
    GHashTable *codes;       // PtxFunction -> ExecCode
    GPtrArray *contexts;     // in order of site
    GHashTable *context_set; // by caller, call and code
    ExecSite next_site;
};

static void destroy_code(void *data)
{
    ExecCode *const code = data;
    free(code->constants);
    g_free(code->steps);
    g_free(code);
}

static void destroy_context(void *data)
{
    ExecContext *const context = data;
    g_free(context->tallies);
    g_free(context->callees);
    g_free(context);
}

static guint hash_context(const void *data)
{
    const ExecContext *const context = data;
    return g_direct_hash(context->caller) * 31 + g_direct_hash(context->call) * 7 +
           g_direct_hash(context->code);
}

static gboolean is_same_context(const void *first, const void *second)
{
    const ExecContext *const a = first;
    const ExecContext *const b = second;
    return a->caller == b->caller && a->call == b->call && a->code == b->code;
}

ExecSites *exec_sites_create(void)
{
    ExecSites *const sites = g_new(ExecSites, 1);
    *sites = (ExecSites){.codes = g_hash_table_new_full(NULL, NULL, NULL, destroy_code),
                         .contexts = g_ptr_array_new_with_free_func(destroy_context),
                         .context_set = g_hash_table_new(hash_context, is_same_context),
                         .next_site = EXEC_NO_SITE + 1};
    return sites;
}

void exec_sites_destroy(ExecSites *sites)
{
    g_hash_table_unref(sites->context_set);
    g_ptr_array_unref(sites->contexts);
    g_hash_table_unref(sites->codes);
    g_free(sites);
}

// False if a variable can have no home.
static bool fill_constants(ExecDevice *device, const PtxBody *body, ExecVector *constants)
{
    for (guint i = 0; i < body->constants->len; i++) {
        PtxConstant constant = g_array_index(body->constants, PtxConstant, i);
        if (constant.variable && constant.variable->space == PTX_SPACE_SHARED) {
            constant.bits += exec_shared_place(device, constant.variable->shared_slot);
        } else if (constant.variable) {
            const ExecRegion *const home = exec_device_variable(device, constant.variable);
            if (!home)
                return false;
            constant.bits += home->base;
        }
        for (size_t lane = 0; lane < LANES; lane++)
            constants[body->constants->len - 1 - i].of[lane] = constant.bits;
    }
    return true;
}

void exec_refresh_constants(ExecDevice *device)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, device->sites->codes);
    for (ExecCode *code; g_hash_table_iter_next(&each, NULL, (void **)&code);)
        fill_constants(device, code->body, code->constants);
}

static ExecCode *prepare_code(ExecDevice *device, const PtxFunction *function)
{
    ExecCode *code = g_hash_table_lookup(device->sites->codes, function);
    if (code)
        return code;
    const PtxBody *const body = ptx_function_body(device->program, function);
    const uint64_t bytes =
        body->instructions->len * (2 * sizeof(PtxInstruction) + sizeof(ExecStep)) +
        body->constants->len * sizeof(ExecVector);
    if (!room_take(exec_memory_room(device->memory), bytes))
        return NULL;
    ExecVector *const constants = exec_aligned_create(body->constants->len * sizeof(ExecVector));
    if (!fill_constants(device, body, constants)) {
        free(constants);
        return NULL;
    }
    code = g_new(ExecCode, 1);
    *code = (ExecCode){.function = function,
                       .body = body,
                       .instructions = (const PtxInstruction *)body->instructions->data,
                       .constants = constants,
                       .stack_bytes = body->local_bytes + body->parameter_bytes};
    g_hash_table_insert(device->sites->codes, (void *)function, code);
    return code;
}

ExecContext *exec_context(ExecDevice *device, ExecContext *caller, const PtxInstruction *call,
                          const PtxFunction *function)
{
    ExecContext draft = {.code = prepare_code(device, function), .caller = caller, .call = call};
    if (!draft.code)
        return NULL;
    for (ExecContext *outer = caller; outer; outer = outer->caller)
        if (outer->code == draft.code)
            return outer;
    ExecContext *context = g_hash_table_lookup(device->sites->context_set, &draft);
    const uint32_t sites = draft.code->body->instructions->len;
    if (context || device->sites->next_site + sites > EXEC_MAX_SITES)
        return context;

    if (!room_take(exec_memory_room(device->memory), sites * sizeof(ExecTally)))
        return NULL;
    draft.index = device->sites->contexts->len;
    draft.first_site = device->sites->next_site;
    device->sites->next_site += sites;
    draft.tallies = g_new0(ExecTally, sites);
    draft.callees = g_new0(ExecContext *, draft.code->body->calls->len);
    context = g_memdup2(&draft, sizeof draft);
    g_ptr_array_add(device->sites->contexts, context);
    g_hash_table_add(device->sites->context_set, context);
    return context;
}

const ExecContext *exec_site_context(const ExecDevice *device, ExecSite site)
{
    guint low = 0;
    for (guint high = device->sites->contexts->len; low + 1 < high;) {
        const guint middle = low + (high - low) / 2;
        const ExecContext *const context = g_ptr_array_index(device->sites->contexts, middle);
        *(context->first_site <= site ? &low : &high) = middle;
    }
    return g_ptr_array_index(device->sites->contexts, low);
}

static const PtxLine *line_of(const ExecContext *context, const PtxInstruction *instruction)
{
    return &g_array_index(context->code->body->lines, PtxLine, instruction->line);
}

ExecSiteCode exec_site_code(const ExecDevice *device, ExecSite site)
{
    const ExecContext *const context = exec_site_context(device, site);
    const ExecContext *const caller = context->caller;
    return (ExecSiteCode){context->code->function, site - context->first_site,
                          caller ? caller->first_site +
                                       (ExecSite)(context->call - caller->code->instructions)
                                 : EXEC_NO_SITE};
}

const PtxLine *exec_site_line(const ExecDevice *device, ExecSite site)
{
    const ExecContext *const context = exec_site_context(device, site);
    return line_of(context, &context->code->instructions[site - context->first_site]);
}

SimLocation exec_site_location(const ExecDevice *device, ExecSite site)
{
    if (site == EXEC_NO_SITE || site >= device->sites->next_site)
        return (SimLocation){0};
    SimLocation location = exec_site_line(device, site)->user;
    for (const ExecContext *context = exec_site_context(device, site);
         !location.file && context->caller; context = context->caller)
        location = line_of(context->caller, context->call)->user;
    return location;
}

ExecCallers exec_site_callers(const ExecDevice *device, ExecSite site)
{
    SimLocation found[3] = {0}; // the site's own line first
    size_t count = 0;
    for (; site != EXEC_NO_SITE; site = exec_site_code(device, site).call) {
        const PtxLine *const line = exec_site_line(device, site);
        const SimLocation outwards[] = {line->user, line->caller, line->outermost};
        for (size_t i = 0; i < G_N_ELEMENTS(outwards) && outwards[i].file; i++, count++)
            found[MIN(count, G_N_ELEMENTS(found) - 1)] = outwards[i];
    }
    return (ExecCallers){found[1], found[2]};
}

static uint64_t local_bytes_of(const PtxInstruction *instruction)
{
    const bool is_local = (instruction->op == PTX_OP_LD || instruction->op == PTX_OP_ST) &&
                          instruction->space == PTX_SPACE_LOCAL;
    return is_local ? ptx_type_bits(instruction->type) / 8 * instruction->elements : 0;
}

// By one warp.
static uint64_t multiplications_of(const PtxBody *body, const PtxInstruction *instruction)
{
    if (instruction->op != PTX_OP_MMA && instruction->op != PTX_OP_WGMMA)
        return 0;
    const PtxMatrixForm *const form = ptx_matrix_form(body, instruction);
    return (uint64_t)form->d.lines * form->d.length * form->a.length;
}

void exec_report_tallies(ExecRun *run)
{
    for (guint i = 0; i < run->device->sites->contexts->len; i++) {
        ExecContext *const context = g_ptr_array_index(run->device->sites->contexts, i);
        if (!context->has_run)
            continue;
        context->has_run = false;
        for (uint32_t index = 0; index < context->code->body->instructions->len; index++) {
            ExecTally *const tally = &context->tallies[index];
            if (tally->warp_instructions == 0)
                continue;
            const PtxInstruction *instruction = &context->code->instructions[index];
            const PtxOp op = instruction->op;
            const uint64_t multiplications = multiplications_of(context->code->body, instruction);
            const ExecSiteCounts counts = {
                .warp_instructions = tally->warp_instructions,
                .thread_instructions = tally->thread_instructions,
                .divergent_branches = tally->divergent_branches,
                .barriers = op == PTX_OP_BARRIER ? tally->warp_instructions : 0,
                .shuffles = op == PTX_OP_SHFL ? tally->warp_instructions : 0,
                .tensor_instructions = multiplications ? tally->warp_instructions : 0,
                .tensor_multiplications = multiplications * tally->warp_instructions,
                .local_bytes = local_bytes_of(instruction) * tally->thread_instructions,
                .is_indexed = (instruction->flags & PTX_FLAG_INDEXED) != 0};
            EXEC_ANNOUNCE(run, executed, context->first_site + index, &counts);
            *tally = (ExecTally){0};
        }
    }
}
