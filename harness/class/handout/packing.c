// Writes a student's zip, and knows one again.
#include "class/handout/packing.h"

#include "base/scratch.h"
#include "base/source.h"
#include "base/store.h"
#include "base/walk.h"
#include "course/includes.h"

// A header from outside the workbook goes beside the exercise's files, where its name finds it.
static char *path_in_zip(const Workspace *workspace, const Exercise *exercise, const Source *source)
{
    g_autofree char *home = g_strconcat(workspace->home, "/", NULL);
    return source->is_header && g_str_has_prefix(source->path, home)
               ? g_strdup(source->path + strlen(home))
               : g_build_filename("chapters", exercise->chapter, source->name, NULL);
}

static bool stage_exercise(const Workspace *workspace, const Exercise *exercise, const char *folder,
                           GError **error)
{
    // Byte for byte, and also one that is no text: the zip's grade says so.
    for (size_t i = 0; exercise->files[i] != NULL; i++) {
        g_autofree char *from = exercise_student_path(exercise, i);
        g_autofree char *to =
            g_build_filename(folder, "chapters", exercise->chapter, exercise->files[i], NULL);
        if (!store_copy(from, to, error))
            return false;
    }
    g_autoptr(GError) failure = NULL;
    g_autoptr(GPtrArray) sources = includes_read_work(workspace, exercise, NULL, &failure);
    const guint first_header = g_strv_length(exercise->files);
    if (failure != NULL && sources->len >= first_header) {
        g_propagate_prefixed_error(error, g_steal_pointer(&failure), "%s: ", exercise->name);
        return false;
    }
    for (guint i = first_header; i < sources->len; i++) {
        const Source *header = sources->pdata[i];
        g_autofree char *path = path_in_zip(workspace, exercise, header);
        g_autofree char *to = g_build_filename(folder, path, NULL);
        if (!store_bytes(to, header->text, -1, error))
            return false;
    }
    return true;
}

bool pack_write(const Workspace *workspace, const GPtrArray *exercises, const char *zip,
                GError **error)
{
    Scratch *scratch = scratch_create(error);
    bool written = scratch != NULL;
    for (guint i = 0; written && i < exercises->len; i++)
        written = stage_exercise(workspace, exercises->pdata[i], scratch->path, error);
    written = written && zip_folder(scratch->path, zip, error);
    scratch_destroy(scratch);
    return written;
}

typedef struct {
    const GPtrArray *exercises;
    GHashTable *included; // file names
    GPtrArray *others;    // the file names of the entries that are no exercise's
    bool has_exercise_file;
    bool has_stranger;
} Contents;

static bool is_exercise_file(const GPtrArray *exercises, const char *path)
{
    for (guint i = 0; i < exercises->len; i++) {
        const Exercise *exercise = exercises->pdata[i];
        for (char **file = exercise->files; *file != NULL; file++) {
            g_autofree char *own = g_build_filename("chapters", exercise->chapter, *file, NULL);
            if (g_str_equal(path, own))
                return true;
        }
    }
    return false;
}

static WalkStep examine(const Entry *entry, void *context)
{
    Contents *contents = context;
    contents->has_stranger = entry->kind != ENTRY_FILE;
    if (contents->has_stranger)
        return WALK_STOP;
    if (is_exercise_file(contents->exercises, entry->path))
        contents->has_exercise_file = true;
    else
        g_ptr_array_add(contents->others, g_path_get_basename(entry->path));
    g_autoptr(GByteArray) bytes = entry_read(entry, SOURCE_MAX_BYTES, NULL);
    g_autofree char *text = bytes != NULL ? source_decode(bytes->data, bytes->len, NULL) : NULL;
    if (text != NULL)
        includes_add_names(text, contents->included);
    return WALK_ON;
}

static bool is_packed_zip(const char *path, const void *exercises)
{
    g_autoptr(GHashTable) included = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) others = g_ptr_array_new_with_free_func(g_free);
    Contents contents = {.exercises = exercises, .included = included, .others = others};
    if (!output_begins_like(path, "PK") || !walk_archive(path, examine, &contents, NULL))
        return false;
    for (guint i = 0; i < others->len; i++)
        contents.has_stranger |= !g_hash_table_contains(included, others->pdata[i]);
    return contents.has_exercise_file && !contents.has_stranger;
}

OutputKind packed_zip_output(const GPtrArray *exercises)
{
    return (OutputKind){"a zip that `pack` wrote", is_packed_zip, exercises};
}
