// Gathers a chapter's files and builds them under its call.c.
#include "grade/submission.h"

#include "grade/files.h"
#include "grade/includes.h"

static char *path_of(const GradeRequest *request, size_t index)
{
    if (request->paths != NULL && request->paths[index] != NULL)
        return g_canonicalize_filename(request->paths[index], NULL);
    if (request->solution != SOLUTION_NONE)
        return chapter_solution_path(request->workspace, request->chapter, request->solution,
                                     index);
    return chapter_student_path(request->chapter, index);
}

bool submission_read(const GradeRequest *request, Result *result, GError **error)
{
    const Chapter *chapter = request->chapter;
    for (size_t i = 0; chapter->files[i] != NULL; i++) {
        g_autofree char *path = path_of(request, i);
        if (path == NULL) {
            g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
                        "this workbook has no such solution for %s", chapter->name);
            return false;
        }
        g_autofree char *text = source_read(path, error);
        if (text == NULL)
            return false;
        result_add_source(result, chapter->files[i], path, text);
    }
    return true;
}

bool submission_add_headers(const GradeRequest *request, Result *result, GError **error)
{
    if (request->headers == NULL && request->sandbox == NULL && request->solution == SOLUTION_NONE)
        return includes_gather_on_disk(request->workspace, request->chapter, result->sources, NULL,
                                       error);
    for (guint i = 0; request->headers != NULL && i < request->headers->len; i++) {
        const Source *given = request->headers->pdata[i];
        Source *header = source_create(given->name, given->path, given->text);
        header->is_header = true;
        g_ptr_array_add(result->sources, header);
    }
    return true;
}

GPtrArray *submission_on_disk(const Workspace *workspace, const Chapter *chapter, GPtrArray *tried,
                              GError **error)
{
    const GradeRequest request = {.workspace = workspace, .chapter = chapter};
    for (size_t i = 0; tried != NULL && chapter->files[i] != NULL; i++)
        g_ptr_array_add(tried, chapter_student_path(chapter, i));
    g_autoptr(Result) result = result_create(NULL, NULL, 0);
    if (submission_read(&request, result, error))
        includes_gather_on_disk(workspace, chapter, result->sources, tried, error);
    return g_ptr_array_ref(result->sources);
}

char **submission_headers(const Workspace *workspace, const Chapter *chapter)
{
    g_autofree char *common = g_build_filename(workspace->share, "common", NULL);
    GPtrArray *headers = files_list(common, "*.h");
    if (chapter != NULL)
        g_ptr_array_extend_and_steal(headers, chapter_released_headers(chapter));
    g_ptr_array_add(headers, NULL);
    return (char **)g_ptr_array_free(headers, FALSE);
}

Build *submission_build(const GradeRequest *request, const GPtrArray *sources, bool for_gpu,
                        GPtrArray *findings, GError **error)
{
    const Workspace *workspace = request->workspace;
    const Chapter *chapter = request->chapter;
    g_auto(GStrv) headers = submission_headers(workspace, chapter);
    g_autofree char *child = g_build_filename(workspace->lib, "libworkbook_child.a", NULL);
    g_autofree char *call =
        g_build_filename(workspace->lib, "chapters", chapter->name, "libcall.a", NULL);
    g_autofree char *libraries =
        request->solution == SOLUTION_PEER
            ? g_key_file_get_string(chapter->settings, "bench", "peer_libraries", NULL)
            : NULL;
    g_auto(GStrv) linking = libraries != NULL ? g_strsplit(libraries, " ", -1) : NULL;
    g_autofree char *fingerprint =
        request->sandbox == NULL ? chapter_fingerprint(workspace, chapter) : NULL;
    const BuildSpec spec = {
        .workspace = workspace,
        .sandbox = request->sandbox,
        .for_gpu = for_gpu,
        .optimised = true,
        .unoptimised = !for_gpu,
        .sources = sources,
        .in_place = request->solution == SOLUTION_PEER, // peers share headers of their own
        .headers = (const char *const *)headers,
        .archives = (const char *[]){child, call, NULL},
        .linking = (const char *const *)linking,
        .caps = request_caps(request),
        .seconds = request->policy.compile_seconds,
        .fingerprint = fingerprint,
    };
    return build_create(&spec, findings, error);
}

Build *solution_build(const GradeRequest *request, SolutionKind kind, bool for_gpu, GError **error)
{
    const GradeRequest ours = {.workspace = request->workspace,
                               .chapter = request->chapter,
                               .solution = kind,
                               .policy = policy_default()};
    g_autoptr(Result) result = result_create(NULL, NULL, 0);
    if (!submission_read(&ours, result, error))
        return NULL;
    Build *build = submission_build(&ours, result->sources, for_gpu, result->findings, error);
    if (result->findings->len > 0) {
        const Finding *finding = result->findings->pdata[0];
        g_set_error(error, WORKBOOK_ERROR, 0, "%s does not build: %s",
                    ((const Source *)result->sources->pdata[0])->path,
                    finding->tool_output != NULL ? finding->tool_output : finding->message);
    }
    return build;
}
