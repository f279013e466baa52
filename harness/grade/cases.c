// Loads a chapter's cases, and runs them under CMocka.
#include "grade/cases.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

typedef struct {
    Judge *judge;
    int cases_failed; // by a trial, as against a crash or an assertion in the case itself
    bool has_failed;  // the present case
} Run;

const ChapterCases *cases_load(const Workspace *workspace, const Chapter *chapter, GError **error)
{
    if (chapter->fault != NULL) {
        g_set_error(error, WORKBOOK_ERROR, 0, "this chapter's grading data is broken: %s",
                    chapter->fault);
        return NULL;
    }
    g_autofree char *path =
        g_build_filename(workspace->lib, "chapters", chapter->name, "cases.so", NULL);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const ChapterCases *cases = library != NULL ? dlsym(library, "chapter_cases") : NULL;
    if (cases == NULL)
        g_set_error(error, WORKBOOK_ERROR, 0, "the chapter's cases are not built: %s", dlerror());
    return cases;
}

// The case goes on after a failed trial, since the sizes that fail and those that do not together
// show the pattern. Its teardown then fails it.
void check_trial(void **state, Trial trial)
{
    enum { CALLS = 2 };
    Run *run = *state;
    run->has_failed |= !judge_trial(run->judge, trial, CALLS, NULL);
}

static int finish_case(void **state)
{
    Run *run = *state;
    const bool has_failed = run->has_failed;
    run->cases_failed += has_failed;
    run->has_failed = false;
    return has_failed ? -1 : 0;
}

static int run_quietly(const struct CMUnitTest *tests, size_t count)
{
    fflush(NULL);
    const int out = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    const int err = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    // To debug a chapter's cases, or the simulator under them.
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

void cases_run(Judge *judge, CaseList cases)
{
    if (cases.count == 0)
        return;
    Run run = {.judge = judge};
    g_autofree struct CMUnitTest *tests = g_memdup2(cases.tests, cases.count * sizeof *tests);
    for (size_t i = 0; i < cases.count; i++) {
        tests[i].initial_state = &run;
        tests[i].teardown_func = finish_case;
    }
    if (run_quietly(tests, cases.count) != run.cases_failed) {
        evidence_set_fault(judge->evidence, "one of the chapter's own cases broke; set "
                                            "WORKBOOK_SHOW_CMOCKA=1 to see which");
        judge->has_stopped = true;
    }
}
