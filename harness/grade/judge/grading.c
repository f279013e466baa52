// What the stages of a grade have in common.
#include "grade/judge/grading.h"

bool grading_may_go_on(const Grading *grading)
{
    const Evidence *evidence = grading->evidence;
    return !evidence_shows_failure(evidence) && evidence->unfinished == NULL &&
           evidence->grader_fault == NULL;
}

Build *grading_build(Grading *grading, bool for_gpu)
{
    g_autoptr(GError) error = NULL;
    Build *build = submission_build(grading->request, grading->cases, grading->result->sources,
                                    for_gpu, grading->evidence->findings, &error);
    if (error != NULL)
        evidence_set_fault(grading->evidence, "%s", error->message);
    return build;
}

void grading_leave_unchecked(Grading *grading, PartKind part, const char *why)
{
    Part *marks = &grading->result->parts[part];
    g_free(marks->why_not_checked);
    *marks = (Part){.why_not_checked = g_strdup(why)};
}
