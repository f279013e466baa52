// Runs large trials in the three ways, and keeps count of what they cost.
#include "grade/sizes/runs.h"

#include "base/dense.h"
#include "grade/judge/blank_trial.h"
#include "grade/judge/block_order.h"
#include "grade/judge/sim_experiment.h"
#include "grade/sizes/ruler.h"

// What each thing costs, in millionths.
static const struct {
    double instruction, byte;
} depth_costs[] = {[SIM_DEPTH_CHECKED] = {40, 6},
                   [SIM_DEPTH_UNCHECKED] = {5.5, 0.5},
                   [SIM_DEPTH_SAMPLED] = {200, 0}};
static const double byte_costs[] = {[PLACE_DEVICE] = 0, [PLACE_HOST] = 3, [PLACE_PINNED] = 1.5};
static const double step_cost = 40000, new_byte_cost = 0.4, millionth = 1e-6;
enum { STEPS_IN_A_SAMPLED_LAUNCH = 4 }; // with the copies that may go with it

// A trial is given up at this many times the instructions that were expected of it, but not before
// it has had enough to show whether it is going round for ever.
enum { BUDGET_TIMES_EXPECTED = 3, LEAST_BUDGET = 60 * 1000 * 1000 };

static Rate rate_of(const Profile *profile, const Trial *trial)
{
    if (profile == NULL)
        return (Rate){0};
    const double work = trial_work(trial);
    return (Rate){(double)profile->total.of[SIM_COUNT_WARP_INSTRUCTIONS] / work,
                  (profile->launches->len + profile->copies->len) / work};
}

static Judge judge_at(const SessionSpec *spec, SimDepth depth, Evidence *evidence, uint64_t seed)
{
    Judge judge = {.spec = *spec, .evidence = evidence, .seed = seed};
    judge.spec.depth = depth;
    return judge;
}

Runs runs_begin(const SessionSpec *spec, const Cases *cases, const Profiles *profiles,
                Evidence *evidence, uint64_t seed)
{
    dense_begin_keeping();
    return (Runs){
        .evidence = evidence,
        .checked = judge_at(spec, SIM_DEPTH_CHECKED, evidence, seed),
        .unchecked = judge_at(spec, SIM_DEPTH_UNCHECKED, evidence, seed),
        .sampler = judge_at(spec, SIM_DEPTH_SAMPLED, evidence, seed),
        .usual_rate = {rate_of(profiles->counted, &cases->lists.counted).instructions,
                       rate_of(profiles->probe, &cases->lists.probe).steps},
        .is_reversed = true,
        .passed = g_array_new(FALSE, FALSE, sizeof(Trial)),
    };
}

void runs_clear(Runs *runs)
{
    judge_clear(&runs->checked);
    judge_clear(&runs->unchecked);
    judge_clear(&runs->sampler);
    g_array_unref(runs->passed);
    dense_end_keeping();
}

bool runs_may_go_on(const Runs *runs)
{
    return evidence_is_open(runs->evidence);
}

// The grader has a copy of each input and output, and code that is given host arrays makes more.
uint64_t trial_footprint(const Trial *trial)
{
    static const uint64_t copies[] = {[PLACE_DEVICE] = 2, [PLACE_HOST] = 4, [PLACE_PINNED] = 2};
    const Workload workload = workload_describe(*trial);
    uint64_t bytes = 0;
    for (size_t i = 0; i < workload.buffer_count; i++) {
        const Buffer *buffer = &workload.buffers[i];
        bytes += buffer_bytes(buffer) * (copies[buffer->place] + (buffer->role == ROLE_IN_PLACE) -
                                         (buffer->role == ROLE_SCRATCH));
    }
    return bytes;
}

static double cost_of_holding(const Runs *runs, uint64_t bytes)
{
    return (double)(bytes - MIN(bytes, runs->held_bytes)) * new_byte_cost * millionth;
}

void runs_hold(Runs *runs, uint64_t bytes)
{
    runs->allowance -= cost_of_holding(runs, bytes);
    runs->held_bytes = MAX(runs->held_bytes, bytes);
}

double runs_cost(const Runs *runs, const Trial *trial, Rate rate, SimDepth depth)
{
    const Workload workload = workload_describe(*trial);
    double cost = trial_work(trial) *
                  (rate.instructions * depth_costs[depth].instruction + rate.steps * step_cost);
    for (size_t i = 0; i < workload.buffer_count; i++) {
        const Buffer *buffer = &workload.buffers[i];
        cost +=
            (double)buffer_bytes(buffer) * (depth_costs[depth].byte + byte_costs[buffer->place]);
    }
    return cost * millionth + cost_of_holding(runs, trial_footprint(trial));
}

void runs_pay_for_steps(Runs *runs, uint64_t steps)
{
    runs->allowance -= (double)steps * step_cost * millionth;
}

// Code that the small trials saw finish is not wrong for needing more time than was guessed.
static void forgive_slowness(Judge *judge, guint first)
{
    GPtrArray *findings = judge->evidence->findings;
    for (guint i = findings->len; i-- > first;) {
        const Finding *finding = findings->pdata[i];
        if (finding->kind == FINDING_TIMEOUT && !finding_is_hang(finding)) {
            g_ptr_array_remove_index(findings, i);
            judge->has_stopped = false;
        }
    }
}

bool runs_in_full(Runs *runs, Trial trial, SimDepth depth, Rate *rate)
{
    if (!runs_may_go_on(runs))
        return false;
    Judge *judge = depth == SIM_DEPTH_CHECKED ? &runs->checked : &runs->unchecked;
    const double work = trial_work(&trial);
    const double budget = LEAST_BUDGET + BUDGET_TIMES_EXPECTED * rate->instructions * work;
    judge_set_budget(judge, (uint64_t)budget);
    judge->reverses_every_call = runs->is_reversed;
    const guint first = runs->evidence->findings->len;
    g_autoptr(Profile) profile = NULL;
    const bool has_passed = judge_trial(judge, trial, 1, &profile);
    forgive_slowness(judge, first);
    if (runs->is_reversed && wrong_outputs_any(runs->evidence->outputs) &&
        !is_wrong_in_order(judge, trial, false))
        wrong_outputs_blame_order(runs->evidence->outputs);

    rate->instructions = has_passed ? rate_of(profile, &trial).instructions : budget / work;
    runs_hold(runs, trial_footprint(&trial));
    runs->allowance -= runs_cost(runs, &trial, *rate, depth);
    if (has_passed)
        g_array_append_val(runs->passed, trial);
    return has_passed;
}

bool runs_sample(Runs *runs, Trial trial)
{
    if (!runs_may_go_on(runs))
        return false;
    g_autoptr(Profile) profile = judge_blank_trial(&runs->sampler, trial);
    if (profile == NULL)
        return false;
    runs_pay_for_steps(runs, (uint64_t)profile->launches->len * STEPS_IN_A_SAMPLED_LAUNCH);
    runs->allowance -= (double)profile->total.of[SIM_COUNT_WARP_INSTRUCTIONS] *
                       depth_costs[SIM_DEPTH_SAMPLED].instruction * millionth;
    return profile->sample.falls_short;
}

void runs_record(Runs *runs, Trial trial)
{
    g_auto(Judge) judge = judge_at(&runs->sampler.spec, SIM_DEPTH_SHAPES, runs->evidence, 0);
    g_autoptr(Profile) profile = runs_may_go_on(runs) ? judge_blank_trial(&judge, trial) : NULL;
}

void runs_settle_doubts(Runs *runs)
{
    enum { BUDGET = 500 * 1000 * 1000 };
    judge_set_budget(&runs->checked, BUDGET);
    if (runs_may_go_on(runs))
        experiment_settle_doubts(&runs->checked);
}

const Trial *runs_largest_passed(const Runs *runs, const Function *function)
{
    const Trial *largest = NULL;
    for (guint i = 0; i < runs->passed->len; i++) {
        const Trial *trial = &g_array_index(runs->passed, Trial, i);
        if (trial->function->id == function->id &&
            (largest == NULL || trial_bytes(trial) > trial_bytes(largest)))
            largest = trial;
    }
    return largest;
}
