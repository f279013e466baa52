// Follows the flow of control from a branch, through a function and on into its callers.
#include "sim/check/detours.h"

#include "base/source.h"
#include "sim/exec/state/site.h"
#include "sim/ptx/steering.h"

#define NOWHERE UINT32_MAX

static uint32_t index_of(const ExecContext *context, const PtxInstruction *instruction)
{
    return (uint32_t)(instruction - context->code->instructions);
}

// For each instruction, whether a thread can get to it from `start` without passing `stop`.
static bool *reachable(const ExecCode *code, uint32_t start, uint32_t stop)
{
    const uint32_t count = code->body->instructions->len;
    bool *is_reached = g_new0(bool, count);
    g_autofree uint32_t *starts = g_new(uint32_t, count + 1);
    uint32_t start_count = 0;
    starts[start_count++] = start;
    while (start_count > 0) {
        for (uint32_t at = starts[--start_count]; at != stop && !is_reached[at]; at++) {
            is_reached[at] = true;
            if (code->instructions[at].op == PTX_OP_BRA)
                starts[start_count++] = code->instructions[at].target;
            if (!ptx_may_fall_through(&code->instructions[at]))
                break;
        }
    }
    return is_reached;
}

static bool leads_to(const ExecCode *code, uint32_t start, uint32_t stop, uint32_t goal)
{
    g_autofree bool *is_reached = reachable(code, start, stop);
    return is_reached[goal];
}

static bool is_work(const PtxInstruction *instruction)
{
    const PtxOp op = instruction->op;
    const bool is_store = op == PTX_OP_ST && !(instruction->flags & PTX_FLAG_IN_FRAME) &&
                          instruction->space != PTX_SPACE_LOCAL;
    return is_store || op == PTX_OP_ATOM || op == PTX_OP_CALL || ptx_waits_for_others(instruction);
}

static bool work_follows_return(const ExecContext *context);

// Whether there is work that threads can get to from both of two places.
static bool share_work(const ExecContext *context, uint32_t first, uint32_t second)
{
    const ExecCode *code = context->code;
    g_autofree bool *from_first = reachable(code, first, NOWHERE);
    g_autofree bool *from_second = reachable(code, second, NOWHERE);
    bool returns = false;
    for (uint32_t i = 0; i < code->body->instructions->len; i++) {
        if (from_first[i] && from_second[i] && is_work(&code->instructions[i]))
            return true;
        returns |= from_first[i] && code->instructions[i].op == PTX_OP_RET;
    }
    return returns && work_follows_return(context);
}

// A caller that at once tests a result and may leave, as in `if (!load_tile()) return;`, is taken
// to pass an exit on.
static bool work_follows_return(const ExecContext *context)
{
    const ExecContext *caller = context->caller;
    if (!caller)
        return false;
    const PtxInstruction *at = context->call + 1;
    while (context->code->function->has_result && at->guard < 0 && ptx_may_fall_through(at) &&
           !is_work(at))
        at++;
    const uint32_t next = index_of(caller, at);
    if (at->op != PTX_OP_BRA || at->guard < 0 || !context->code->function->has_result)
        return share_work(caller, next, next);
    return share_work(caller, at->target, at->target) && share_work(caller, next + 1, next + 1);
}

// The instruction of a function that is this site, or that called its way to it.
static uint32_t place_within(const ExecDevice *device, const ExecContext *outer, ExecSite site)
{
    const ExecContext *context = exec_site_context(device, site);
    uint32_t place = site - context->first_site;
    for (; context != outer; context = context->caller) {
        if (!context->caller)
            return NOWHERE;
        place = index_of(context->caller, context->call);
    }
    return place;
}

static SimLocation line_of(const ExecCode *code, uint32_t index)
{
    return g_array_index(code->body->lines, PtxLine, code->instructions[index].line).user;
}

// True also if the source cannot be read.
static bool may_have_two_endings(const Checks *checks, SimLocation from, SimLocation to)
{
    g_autofree char *path = from.file ? source_locate(from.file, checks->program_folder) : NULL;
    g_autofree char *text = path ? source_read(path, NULL) : NULL;
    if (!text)
        return true;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    const uint32_t last = from.file == to.file && from.line <= to.line ? to.line : UINT32_MAX;
    for (uint32_t i = 0; lines[i] && i < last; i++)
        if (i + 1 >= from.line && g_regex_match_simple("\\b(return|else)\\b", lines[i], 0, 0))
            return true;
    return false;
}

// The optimiser may merge the last stores before a `return`, or of an `else`, with those of the
// threads that stay. Only the source tells that from a short way round to the function's end.
static bool may_be_merged_ending(const Checks *checks, const ExecCode *code, uint32_t fork,
                                 uint32_t way, uint32_t goal)
{
    if (code->function->symbol.module->is_unoptimised)
        return false;
    g_autofree bool *from_way = reachable(code, way, NOWHERE);
    g_autofree bool *from_goal = reachable(code, goal + 1, NOWHERE);
    SimLocation end = {0};
    for (uint32_t i = 0; i < code->body->instructions->len; i++) {
        const PtxInstruction *instruction = &code->instructions[i];
        if (from_way[i] && from_goal[i] && instruction->op == PTX_OP_BRA && instruction->guard >= 0)
            return false;
        if (from_way[i] && instruction->op == PTX_OP_RET)
            end = line_of(code, i);
    }
    return may_have_two_endings(checks, line_of(code, fork), end);
}

bool is_detour(const Checks *checks, ExecSite branch, bool is_taken, ExecSite meeting)
{
    const ExecContext *context = exec_site_context(checks->device, branch);
    const uint32_t goal = place_within(checks->device, context, meeting);
    const uint32_t fork = branch - context->first_site;
    const uint32_t ways[] = {fork + 1, context->code->instructions[fork].target};
    return goal != NOWHERE && leads_to(context->code, ways[!is_taken], fork, goal) &&
           !leads_to(context->code, ways[is_taken], fork, goal) &&
           share_work(context, ways[is_taken], goal + 1) &&
           !may_be_merged_ending(checks, context->code, fork, ways[is_taken], goal);
}
