// Writes a student's zip, and knows one again.
#include "class/packing.h"

#include "class/store.h"
#include "class/walk.h"
#include "grade/includes.h"
#include "grade/submission.h"

// A header from outside the workbook goes beside the chapter's files, where its name finds it.
static char *path_in_zip(const Workspace *workspace, const Chapter *chapter, const Source *source)
{
    g_autofree char *home = g_strconcat(workspace->home, "/", NULL);
    return source->is_header && g_str_has_prefix(source->path, home)
               ? g_strdup(source->path + strlen(home))
               : g_build_filename("chapters", chapter->name, source->name, NULL);
}

static bool stage_chapter(const Workspace *workspace, const Chapter *chapter, const char *folder,
                          GError **error)
{
    // Byte for byte, and also one that is no text: the zip's grade says so.
    for (size_t i = 0; chapter->files[i] != NULL; i++) {
        g_autofree char *from = chapter_student_path(chapter, i);
        g_autofree char *to =
            g_build_filename(folder, "chapters", chapter->name, chapter->files[i], NULL);
        if (!store_copy(from, to, error))
            return false;
    }
    g_autoptr(GError) failure = NULL;
    g_autoptr(GPtrArray) sources = submission_on_disk(workspace, chapter, NULL, &failure);
    const guint first_header = g_strv_length(chapter->files);
    if (failure != NULL && sources->len >= first_header) {
        g_propagate_prefixed_error(error, g_steal_pointer(&failure), "%s: ", chapter->name);
        return false;
    }
    for (guint i = first_header; i < sources->len; i++) {
        const Source *header = sources->pdata[i];
        g_autofree char *path = path_in_zip(workspace, chapter, header);
        g_autofree char *to = g_build_filename(folder, path, NULL);
        if (!store_bytes(to, header->text, -1, error))
            return false;
    }
    return true;
}

bool pack_write(const Workspace *workspace, const GPtrArray *chapters, const char *zip,
                GError **error)
{
    Scratch *scratch = scratch_create(error);
    bool written = scratch != NULL;
    for (guint i = 0; written && i < chapters->len; i++)
        written = stage_chapter(workspace, chapters->pdata[i], scratch->path, error);
    written = written && zip_folder(scratch->path, zip, error);
    scratch_destroy(scratch);
    return written;
}

typedef struct {
    const GPtrArray *chapters;
    GHashTable *included; // file names
    GPtrArray *others;    // the file names of the entries that are no chapter's
    bool has_chapter_file;
    bool has_stranger;
} Contents;

static bool is_chapter_file(const GPtrArray *chapters, const char *path)
{
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    const Chapter *chapter = g_strv_length(parts) == 3 && g_str_equal(parts[0], "chapters")
                                 ? chapters_find(chapters, parts[1])
                                 : NULL;
    return chapter != NULL && g_strv_contains((const char *const *)chapter->files, parts[2]);
}

static WalkStep examine(const Entry *entry, void *context)
{
    Contents *contents = context;
    contents->has_stranger = entry->kind != ENTRY_FILE;
    if (contents->has_stranger)
        return WALK_STOP;
    if (is_chapter_file(contents->chapters, entry->path))
        contents->has_chapter_file = true;
    else
        g_ptr_array_add(contents->others, g_path_get_basename(entry->path));
    g_autoptr(GByteArray) bytes = entry_read(entry, SOURCE_MAX_BYTES, NULL);
    g_autofree char *text = bytes != NULL ? source_decode(bytes->data, bytes->len, NULL) : NULL;
    if (text != NULL)
        includes_add_names(text, contents->included);
    return WALK_ON;
}

static bool is_packed_zip(const char *path, const void *chapters)
{
    g_autoptr(GHashTable) included = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) others = g_ptr_array_new_with_free_func(g_free);
    Contents contents = {.chapters = chapters, .included = included, .others = others};
    if (!output_begins_like(path, "PK") || !walk_archive(path, examine, &contents, NULL))
        return false;
    for (guint i = 0; i < others->len; i++)
        contents.has_stranger |= !g_hash_table_contains(included, others->pdata[i]);
    return contents.has_chapter_file && !contents.has_stranger;
}

OutputKind packed_zip_output(const GPtrArray *chapters)
{
    return (OutputKind){"a zip that `pack` wrote", is_packed_zip, chapters};
}
