// Keeps the student's latest result for each chapter.
#include "grade/progress.h"

#include "grade/submission.h"
#include "report/json.h"

static char *progress_path(const Workspace *workspace, const char *chapter)
{
    g_autofree char *folder = workspace_state_path(workspace, "progress");
    g_mkdir_with_parents(folder, 0777);
    return g_strdup_printf("%s/%s.json", folder, chapter);
}

bool progress_save(const Workspace *workspace, const Result *result, GError **error)
{
    g_autofree char *path = progress_path(workspace, result->chapter);
    return result_save(result, path, error);
}

Result *progress_load(const Workspace *workspace, const Chapter *chapter)
{
    g_autofree char *path = progress_path(workspace, chapter->name);
    return result_load(path, NULL);
}

bool progress_is_current(const Workspace *workspace, const Result *result, const Chapter *chapter)
{
    g_autoptr(GPtrArray) sources = submission_on_disk(workspace, chapter, NULL, NULL);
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

const Chapter *progress_first_unfinished(const Workspace *workspace, const GPtrArray *chapters)
{
    for (guint i = 0; i < chapters->len; i++) {
        const Chapter *chapter = chapters->pdata[i];
        g_autoptr(Result) result = progress_load(workspace, chapter);
        if (result == NULL || result->verdict != VERDICT_PASS ||
            !progress_is_current(workspace, result, chapter))
            return chapter;
    }
    return NULL;
}
