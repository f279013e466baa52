// Keeps the student's latest result for each chapter.
#include "grade/progress.h"

#include "grade/grade.h"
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

bool progress_is_current(const Result *result, const Chapter *chapter)
{
    for (size_t i = 0; chapter->files[i] != NULL; i++) {
        const Source *graded = result_find_source(result, chapter->files[i]);
        g_autofree char *path = chapter_student_path(chapter, i);
        g_autofree char *text = source_read(path, NULL);
        if (g_strcmp0(text, graded != NULL ? graded->text : NULL) != 0)
            return false;
    }
    return true;
}

const Chapter *progress_first_unfinished(const Workspace *workspace, const GPtrArray *chapters)
{
    for (guint i = 0; i < chapters->len; i++) {
        const Chapter *chapter = chapters->pdata[i];
        g_autoptr(Result) result = progress_load(workspace, chapter);
        if (result == NULL || result->verdict != VERDICT_PASS ||
            !progress_is_current(result, chapter))
            return chapter;
    }
    return NULL;
}
