// Repeats a trial's first call in a new program, with nothing changed but the order.
#include "grade/judge/block_order.h"

bool is_wrong_in_order(const Judge *model, Trial trial, bool is_reversed)
{
    g_auto(Evidence) seen = evidence_empty();
    g_auto(Judge) judge = {.spec = model->spec,
                           .evidence = &seen,
                           .seed = model->seed,
                           .reverses_every_call = is_reversed};
    judge_trial(&judge, trial, 1, NULL);
    return wrong_outputs_any(seen.outputs);
}
