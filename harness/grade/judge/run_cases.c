// Runs an exercise's cases under CMocka.
#include "grade/judge/run_cases.h"

#include "grade/judge/block_order.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

// The state of one CMocka case.
typedef struct {
    Judge *judge;
    const Cases *owner; // with `listed`, in place of a judge
    GArray *listed;
    const Trial *trial; // if it comes from a table
    bool has_failed;    // by a trial, as against a crash or an assertion in the case itself
} Run;

static void list_trial(const Run *run, Trial trial)
{
    // A case of release 1.0's form may have made its Function on the stack.
    if (run->trial == NULL) {
        Function *copy = g_memdup2(trial.function, sizeof *copy);
        g_ptr_array_add(run->owner->owned, copy);
        trial.function = copy;
    }
    g_array_append_val(run->listed, trial);
}

// The case goes on after a failed trial, since the sizes that fail and those that do not together
// show the pattern. Its teardown then fails it.
void check_trial(void **state, Trial trial)
{
    enum { CALLS = 2 };
    Run *run = *state;
    if (run->listed != NULL) {
        list_trial(run, trial);
        return;
    }
    WrongOutputs *outputs = run->judge->evidence->outputs;
    const bool were_right = !wrong_outputs_any(outputs);
    run->has_failed |= !judge_trial(run->judge, trial, CALLS, NULL);
    if (were_right && run->judge->spec.hooks != NULL && wrong_outputs_seem_stale(outputs) &&
        is_wrong_in_order(run->judge, trial, true))
        wrong_outputs_blame_order(outputs);
}

static void check_own_trial(void **state)
{
    check_trial(state, *((const Run *)*state)->trial);
}

static int finish_case(void **state)
{
    return ((const Run *)*state)->has_failed ? -1 : 0;
}

static int run_quietly(const struct CMUnitTest *tests, size_t count)
{
    fflush(NULL);
    const int out = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    const int err = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    // To debug an exercise's cases, or the simulator under them.
    const bool hides = out >= 0 && err >= 0 && nowhere >= 0 && !g_getenv("WORKBOOK_SHOW_CMOCKA");
    if (hides) {
        dup2(nowhere, STDOUT_FILENO);
        dup2(nowhere, STDERR_FILENO);
    }
    const int failures = _cmocka_run_group_tests("chapter", tests, count, NULL, NULL);
    fflush(NULL);
    if (hides) {
        dup2(out, STDOUT_FILENO);
        dup2(err, STDERR_FILENO);
    }
    const int opened[] = {out, err, nowhere};
    for (size_t i = 0; i < G_N_ELEMENTS(opened); i++)
        if (opened[i] >= 0)
            close(opened[i]);
    return failures;
}

// False if a case broke.
static bool run_each(Run model, CaseList cases)
{
    if (cases.count == 0)
        return true;
    g_autofree Run *runs = g_new(Run, cases.count);
    g_autofree struct CMUnitTest *tests = g_memdup2(cases.tests, cases.count * sizeof *tests);
    for (size_t i = 0; i < cases.count; i++) {
        runs[i] = model;
        runs[i].trial = tests[i].test_func == NULL ? tests[i].initial_state : NULL;
        tests[i].initial_state = &runs[i];
        tests[i].teardown_func = finish_case;
        if (tests[i].test_func == NULL)
            tests[i].test_func = check_own_trial;
    }
    int unexplained = run_quietly(tests, cases.count);
    for (size_t i = 0; i < cases.count; i++)
        unexplained -= runs[i].has_failed;
    return unexplained == 0;
}

void cases_run(Judge *judge, CaseList cases)
{
    if (!run_each((Run){.judge = judge}, cases)) {
        evidence_set_fault(judge->evidence, "%s", CASES_BROKE);
        judge->has_stopped = true;
    }
}

GArray *cases_list_trials(const Cases *owner, CaseList cases)
{
    GArray *listed = g_array_new(FALSE, FALSE, sizeof(Trial));
    run_each((Run){.owner = owner, .listed = listed}, cases);
    return listed;
}
