// A branch steers if its two ways differ in the first meeting that they can come to.
#include "sim/ptx/steering.h"

#include "sim/ptx/order.h"

#include <glib.h>

#define NO_MEETING UINT32_MAX

// A meeting in a loop's next turn ranks just past the loop's body, behind all those of this turn.
static uint32_t meeting_after(const uint32_t *meetings, uint32_t next, uint32_t rank_of_next)
{
    return ptx_rank_closes_loop(rank_of_next) ? MAX(meetings[next], rank_of_next) : meetings[next];
}

// Returns whether the instruction was found to lead to an earlier meeting.
static bool update(PtxInstruction *instructions, uint32_t count, uint32_t index, uint32_t *meetings)
{
    PtxInstruction *const instruction = &instructions[index];
    uint32_t first = index + 1 < count && ptx_may_fall_through(instruction)
                         ? meeting_after(meetings, index + 1, instruction->next_rank)
                         : NO_MEETING;
    // What a function holds is not known until it is called.
    if (ptx_waits_for_others(instruction) || instruction->op == PTX_OP_CALL) {
        first = instruction->rank;
    } else if (instruction->op == PTX_OP_BRA) {
        g_assert(instruction->target < count);
        const uint32_t taken =
            meeting_after(meetings, instruction->target, instruction->target_rank);
        instruction->flags &= ~(uint32_t)PTX_FLAG_STEERS;
        if (instruction->guard >= 0 && taken != first)
            instruction->flags |= PTX_FLAG_STEERS;
        first = MIN(first, taken);
    }
    const bool is_earlier = first < meetings[index];
    meetings[index] = first;
    return is_earlier;
}

void ptx_mark_steering_branches(PtxInstruction *instructions, uint32_t count)
{
    // For each instruction, the lowest rank of a meeting that it can lead to.
    g_autofree uint32_t *meetings = g_new(uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        meetings[i] = NO_MEETING;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (uint32_t i = count; i > 0; i--)
            has_changed |= update(instructions, count, i - 1, meetings);
    }
}
