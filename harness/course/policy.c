// Turns a verdict into marks.
#include "course/policy.h"

Policy policy_default(void)
{
    return (Policy){
        .backend = BACKEND_AUTO,
        .card = card_default(),
        .weights = {[PART_CORRECTNESS] = 60, [PART_TECHNIQUE] = 25, [PART_SPEED] = 15},
        .compile_seconds = 180,
        .call_seconds = 10,
        .large_milliseconds = 2200, // keeps a pass within five times nvcc's time
        .host_caps = DEFAULT_CAPS,
    };
}

static double share_earned(const Policy *policy, const Result *result, PartKind part)
{
    if (result->verdict == VERDICT_TODO || result->verdict == VERDICT_ERROR)
        return 0;
    if (result->verdict == VERDICT_FAIL && part != PART_CORRECTNESS)
        return 0;
    double share = 1;
    for (guint i = 0; i < result->findings->len; i++) {
        const FindingKind kind = ((const Finding *)result->findings->pdata[i])->kind;
        if (kind == FINDING_UNSUPPORTED)
            continue; // the grader's shortcoming, not the student's
        if (!finding_kind_is_slow(kind))
            share = MIN(share, policy->partial_credit[kind]);
        else if (part == (kind == FINDING_TOO_SLOW ? PART_SPEED : PART_TECHNIQUE))
            share = 0;
    }
    return share;
}

void policy_score(const Policy *policy, Result *result)
{
    result->score = result->verdict == VERDICT_PASS ? policy->medal_bonus[result->medal] : 0;
    result->max_score = 0;
    for (PartKind kind = 0; kind < PART_KINDS; kind++) {
        Part *part = &result->parts[kind];
        part->weight = policy->weights[kind];
        part->earned = part->checked ? part->weight * share_earned(policy, result, kind) : 0;
        result->score += part->earned;
        result->max_score += part->checked ? part->weight : 0;
    }
}
