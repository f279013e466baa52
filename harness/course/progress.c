// Keeps the student's latest result for each exercise.
#include "course/progress.h"

#include "course/includes.h"
#include "report/json.h"

static char *progress_path(const Workspace *workspace, const char *exercise)
{
    g_autofree char *folder = workspace_state_path(workspace, "progress");
    g_mkdir_with_parents(folder, 0777);
    return g_strdup_printf("%s/%s.json", folder, exercise);
}

bool progress_save(const Workspace *workspace, const Result *result, GError **error)
{
    g_autofree char *path = progress_path(workspace, result->exercise);
    return result_save(result, path, error);
}

Result *progress_load(const Workspace *workspace, const Exercise *exercise)
{
    g_autofree char *path = progress_path(workspace, exercise->name);
    return result_load(path, NULL);
}

bool progress_is_current(const Workspace *workspace, const Result *result, const Exercise *exercise)
{
    g_autoptr(GPtrArray) sources = includes_read_work(workspace, exercise, NULL, NULL);
    guint matched = 0;
    for (guint i = 0; i < sources->len; i++) {
        const Source *source = sources->pdata[i];
        const Source *graded = result_find_source(result, source->name);
        if (graded != NULL ? g_strcmp0(graded->text, source->text) != 0
                           : !source->is_header || result->lists_headers)
            return false;
        matched += graded != NULL;
    }
    return matched == result->sources->len;
}

bool progress_has_passed(const Workspace *workspace, const Exercise *exercise)
{
    g_autoptr(Result) result = progress_load(workspace, exercise);
    return result != NULL && result->verdict == VERDICT_PASS &&
           progress_is_current(workspace, result, exercise);
}

bool progress_is_due(const Workspace *workspace, const GPtrArray *exercises, guint index)
{
    const Exercise *exercise = exercises->pdata[index];
    for (guint i = index + 1; exercise->is_step && i < exercises->len; i++) {
        const Exercise *later = exercises->pdata[i];
        if (g_str_equal(later->name, exercise->chapter) && !exercise_is_untouched(later) &&
            exercise_is_untouched(exercise))
            return false;
    }
    return !exercise_is_absent_step(exercise) && !progress_has_passed(workspace, exercise);
}

const Exercise *progress_first_unfinished(const Workspace *workspace, const GPtrArray *exercises)
{
    for (guint i = 0; i < exercises->len; i++)
        if (progress_is_due(workspace, exercises, i))
            return exercises->pdata[i];
    return NULL;
}
