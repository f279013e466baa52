// Follows #include lines. It reads them as text, so a header behind `#if 0` comes along too.
#include "course/includes.h"

#include "base/source.h"

#include <string.h>

// The group is the name. One in angle brackets can be the student's only if it has no folder. A
// macro may hold a header's name, for an #include to use.
static GRegex *include_regex(void)
{
    return g_regex_new("(?|#[ \\t]*include[ \\t]*\"([^\"\\n]+)\""
                       "|#[ \\t]*include[ \\t]*<([^>/\\n]+)>"
                       "|#[ \\t]*define[ \\t]+\\w+[ \\t]+\"([^\"\\n]+\\.(?:h|cuh|hpp))\")",
                       G_REGEX_RAW, 0, NULL);
}

static bool is_commented_out(const char *text, int offset)
{
    const char *line = text + offset;
    while (line > text && line[-1] != '\n')
        line--;
    return g_strstr_len(line, text + offset - line, "//") != NULL;
}

static GPtrArray *includes_in(const char *text)
{
    GPtrArray *includes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GRegex) regex = include_regex();
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int start = 0;
        g_match_info_fetch_pos(match, 0, &start, NULL);
        if (!is_commented_out(text, start))
            g_ptr_array_add(includes, g_match_info_fetch(match, 1));
    }
    return includes;
}

void includes_add_names(const char *text, GHashTable *names)
{
    g_autoptr(GPtrArray) includes = includes_in(text);
    for (guint i = 0; i < includes->len; i++)
        g_hash_table_add(names, g_path_get_basename(includes->pdata[i]));
}

static bool exists_in(const char *folder, const char *subfolder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, subfolder, name, NULL);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

// "thrust/scan.h" is not the scan.h of chapter 10.
static bool is_in_toolkit_folder(const Workspace *workspace, const char *include)
{
    if (strchr(include, '/') == NULL || *include == '.')
        return false;
    for (char **folder = workspace->toolchain.cuda_includes; *folder != NULL; folder++)
        if (exists_in(*folder, "", include) || exists_in(*folder, "cccl", include))
            return true;
    return false;
}

// In a checkout the course's headers are the student's to edit, so only their hashes tell.
static bool is_as_released(const Workspace *workspace, const Source *header)
{
    g_autofree char *path =
        g_build_filename(workspace->share, "common/released_headers.sha256", NULL);
    g_autofree char *hashes = source_read(path, NULL);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, header->text, -1);
    g_autofree char *line = g_strdup_printf("%s  %s\n", hash, header->name);
    return hashes != NULL && strstr(hashes, line) != NULL;
}

static const Source *find_named(const GPtrArray *sources, const char *name)
{
    for (guint i = 0; i < sources->len; i++)
        if (g_str_equal(((const Source *)sources->pdata[i])->name, name))
            return sources->pdata[i];
    return NULL;
}

typedef struct {
    const Workspace *workspace;
    GPtrArray *own;      // borrowed
    GPtrArray *released; // followed too, since they may include one that was edited
    HeaderFinder *find;
    void *context;
} Gathering;

static bool follow(Gathering *gathering, const Source *includer, const char *include,
                   GError **error)
{
    g_autofree char *name = g_path_get_basename(include);
    const Source *known = find_named(gathering->own, name);
    if ((known != NULL && !known->is_header && g_str_equal(include, name)) ||
        is_in_toolkit_folder(gathering->workspace, include))
        return true;
    g_autoptr(GError) failure = NULL;
    g_autoptr(Source) found = gathering->find(includer, include, gathering->context, &failure);
    if (failure != NULL) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    known = known != NULL ? known : find_named(gathering->released, name);
    if (found == NULL || (known != NULL && g_str_equal(known->text, found->text)))
        return true;
    if (known != NULL) {
        g_set_error(error, WORKBOOK_ERROR, 0,
                    "two different files have the name %s: %s and %s. Rename one of them", name,
                    known->path, found->path);
        return false;
    }
    Source *header = source_create(name, found->path, found->text);
    header->is_header = true;
    g_ptr_array_add(is_as_released(gathering->workspace, header) ? gathering->released
                                                                 : gathering->own,
                    header);
    return true;
}

bool includes_gather(const Workspace *workspace, GPtrArray *sources, HeaderFinder *find,
                     void *context, GError **error)
{
    g_autoptr(GPtrArray) released = g_ptr_array_new_with_free_func((GDestroyNotify)source_destroy);
    Gathering gathering = {workspace, sources, released, find, context};
    const guint most = sources->len + MAX_OWN_HEADERS;
    for (guint own = 0, other = 0; own < sources->len || other < released->len;) {
        const Source *includer =
            own < sources->len ? sources->pdata[own++] : released->pdata[other++];
        g_autoptr(GPtrArray) includes = includes_in(includer->text);
        for (guint i = 0; i < includes->len; i++) {
            if (!follow(&gathering, includer, includes->pdata[i], error))
                return false;
            if (sources->len > most) {
                g_set_error(error, WORKBOOK_ERROR, 0,
                            "an exercise may include %d headers of your own, and this has more",
                            MAX_OWN_HEADERS);
                return false;
            }
        }
    }
    return true;
}

typedef struct {
    const char *exercise_folder;
    const char *common_folder;
    GPtrArray *tried;
} Places;

static Source *find_on_disk(const Source *includer, const char *include, void *context,
                            GError **error)
{
    const Places *places = context;
    g_autofree char *beside = g_path_get_dirname(includer->path);
    g_autofree char *name = g_path_get_basename(include);
    const char *const candidates[][2] = {{include, beside},
                                         {include, places->exercise_folder},
                                         {name, beside},
                                         {name, places->exercise_folder},
                                         {name, places->common_folder}};
    for (size_t i = 0; i < G_N_ELEMENTS(candidates); i++) {
        g_autofree char *path = g_canonicalize_filename(candidates[i][0], candidates[i][1]);
        if (places->tried != NULL &&
            !g_ptr_array_find_with_equal_func(places->tried, path, g_str_equal, NULL))
            g_ptr_array_add(places->tried, g_strdup(path));
        if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
            continue;
        g_autofree char *text = source_read(path, error);
        return text != NULL ? source_create(name, path, text) : NULL;
    }
    return NULL;
}

bool includes_gather_on_disk(const Workspace *workspace, const Exercise *exercise,
                             GPtrArray *sources, GPtrArray *tried, GError **error)
{
    g_autofree char *common = g_build_filename(workspace->home, "common", NULL);
    Places places = {exercise->student_folder, common, tried};
    return includes_gather(workspace, sources, find_on_disk, &places, error);
}

GPtrArray *includes_read_work(const Workspace *workspace, const Exercise *exercise,
                              GPtrArray *tried, GError **error)
{
    GPtrArray *sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_destroy);
    for (size_t i = 0; tried != NULL && exercise->files[i] != NULL; i++)
        g_ptr_array_add(tried, exercise_student_path(exercise, i));
    for (size_t i = 0; exercise->files[i] != NULL; i++) {
        g_autofree char *path = exercise_student_path(exercise, i);
        g_autofree char *text = source_read(path, error);
        if (text == NULL)
            return sources;
        g_ptr_array_add(sources, source_create(exercise->files[i], path, text));
    }
    includes_gather_on_disk(workspace, exercise, sources, tried, error);
    return sources;
}

char *includes_flatten(const Workspace *workspace, const char *text, GHashTable *names)
{
    GString *flat = g_string_new(NULL);
    int copied = 0;
    g_autoptr(GRegex) regex = include_regex();
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *include = g_match_info_fetch(match, 1);
        g_autofree char *name = g_path_get_basename(include);
        if (is_in_toolkit_folder(workspace, include) || !g_hash_table_contains(names, name))
            continue;
        int start = 0, end = 0;
        g_match_info_fetch_pos(match, 1, &start, &end);
        g_string_append(g_string_append_len(flat, text + copied, start - copied), name);
        copied = end;
    }
    return g_string_free(g_string_append(flat, text + copied), FALSE);
}
