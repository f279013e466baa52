// Tells a student's files apart by name, and failing that by what they hold.
#include "class/intake/sift.h"

#include "base/source.h"
#include "base/store.h"
#include "class/intake/names.h"
#include "course/exercises.h"
#include "course/includes.h"

#include <string.h>

// One of the student's files, read at most once however many exercises it might be for.
typedef struct {
    const Sifting *sifting;
    const Entry *entry;
    char *name;           // the plain one
    const Exercise *home; // the exercise in whose folder it lies: it is for no other
    char *text;
    char *hash;
    char *hash_as_sent;
    GError *refusal;
    bool is_wanted; // something refers to its text
} File;

// A word processor, told to save as .cu, still writes its own format.
static bool is_document(const char *text)
{
    return g_regex_match_simple("^\\s*(\\{\\\\rtf|%PDF-|\\{\\s*\"(cells|nbformat|metadata)\"|"
                                "<!doctype html|<html)",
                                text, G_REGEX_CASELESS, 0);
}

static void read_file(File *file)
{
    if (file->text != NULL || file->refusal != NULL)
        return;
    if (file->entry->kind != ENTRY_FILE) {
        g_set_error(&file->refusal, WORKBOOK_ERROR, 0, "it is a link, not a file");
        return;
    }
    g_autoptr(GByteArray) bytes = entry_read(file->entry, SOURCE_MAX_BYTES, &file->refusal);
    if (bytes == NULL)
        return;
    g_autofree char *text = source_decode(bytes->data, bytes->len, &file->refusal);
    if (text != NULL && is_document(text))
        g_set_error(&file->refusal, WORKBOOK_ERROR, 0, "it is a document, not plain text");
    if (file->refusal != NULL)
        return;
    file->hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    file->hash_as_sent = g_compute_checksum_for_data(G_CHECKSUM_SHA256, bytes->data, bytes->len);
    file->text = g_steal_pointer(&text);
}

static bool has_kernel(File *file)
{
    read_file(file);
    return file->text != NULL &&
           (strstr(file->text, "__global__") != NULL || strstr(file->text, "<<<") != NULL);
}

static Candidate as_candidate(File *file)
{
    read_file(file);
    Candidate candidate = file->sifting->origin;
    candidate.hash = file->hash;
    candidate.hash_as_sent = file->hash_as_sent;
    candidate.refusal = file->refusal != NULL ? file->refusal->message : NULL;
    return candidate;
}

// With no exercise, it is a refused entry that might have held any exercise's file.
static void add_candidate(File *file, const Exercise *exercise, size_t index, bool is_named)
{
    Candidate candidate = as_candidate(file);
    candidate.exercise = exercise != NULL ? exercise->name : NULL;
    candidate.file = exercise != NULL ? exercise->files[index] : NULL;
    candidate.is_named = is_named;
    candidates_add(file->sifting->student->candidates, candidate);
    file->is_wanted = true;
}

// Whether the file is called what the exercise's is: in whole, or up to the first dot.
static bool is_called(const File *file, const Exercise *exercise, size_t index, bool in_whole)
{
    g_autofree char *wanted = g_strdelimit(g_utf8_strdown(exercise->files[index], -1), "-", '_');
    const size_t stem = strcspn(wanted, ".");
    if (file->home != NULL && file->home != exercise)
        return false;
    return in_whole ? g_str_equal(file->name, wanted)
                    : strcspn(file->name, ".") == stem && strncmp(file->name, wanted, stem) == 0;
}

static bool take_by_name(File *file, bool in_whole)
{
    const GPtrArray *exercises = file->sifting->exercises;
    bool found = false;
    for (guint i = 0; i < exercises->len; i++) {
        const Exercise *exercise = exercises->pdata[i];
        for (size_t index = 0; exercise->files[index] != NULL; index++) {
            if (is_called(file, exercise, index, in_whole)) {
                add_candidate(file, exercise, index, in_whole);
                found = true;
            }
        }
    }
    return found;
}

// The exercises whose contract the text includes or, if there is none, whose function it names.
static GPtrArray *exercises_in_text(const File *file)
{
    const GPtrArray *exercises = file->sifting->exercises;
    const char *const endings[] = {".h", "("};
    GPtrArray *found = g_ptr_array_new();
    for (size_t pass = 0; pass < G_N_ELEMENTS(endings) && found->len == 0; pass++) {
        for (guint i = 0; i < exercises->len; i++) {
            Exercise *exercise = exercises->pdata[i];
            g_autofree char *sign =
                g_strconcat(strchr(exercise->name, '_') + 1, endings[pass], NULL);
            if (strstr(file->text, sign) != NULL)
                g_ptr_array_add(found, exercise);
        }
    }
    return found;
}

static bool take_by_contents(File *file)
{
    g_autoptr(GPtrArray) exercises = exercises_in_text(file);
    for (guint i = 0; i < exercises->len; i++)
        add_candidate(file, exercises->pdata[i], 0, false);
    return exercises->len > 0;
}

// A checkout brings each exercise's driver and recipes, and exercises that the course leaves out.
static bool comes_with_a_exercise(const File *file)
{
    const GPtrArray *exercises = file->sifting->exercises;
    g_autoptr(GRegex) regex = g_regex_new("(?:^|/)chapters/(\\d+_[^/]+)/(.*)", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, file->sifting->origin.path, 0, &match))
        return g_str_equal(file->name, "main.c");
    g_autofree char *folder = g_match_info_fetch(match, 1);
    g_autofree char *rest = g_match_info_fetch(match, 2);
    const Exercise *exercise = exercises_find(exercises, folder);
    g_autofree char *ours = exercise ? g_build_filename(exercise->folder, rest, NULL) : NULL;
    return ours == NULL || g_file_test(ours, G_FILE_TEST_EXISTS);
}

static void add_stray(const File *file, const Exercise *exercise)
{
    if (file->entry->size == 0 || comes_with_a_exercise(file) ||
        path_is_build_product(file->sifting->origin.path))
        return;
    const GPtrArray *exercises = file->sifting->exercises;
    for (guint i = 0; exercise == NULL && i < exercises->len; i++) {
        const Exercise *other = exercises->pdata[i];
        for (size_t index = 0; other->files[index] != NULL; index++)
            exercise = is_called(file, other, index, false) ? other : exercise;
    }
    Candidate stray = file->sifting->origin;
    stray.exercise = exercise != NULL ? exercise->name : NULL;
    student_add_stray(file->sifting->student, stray);
}

static void take_header(File *file)
{
    if (!has_kernel(file))
        return;
    g_autoptr(GPtrArray) exercises = exercises_in_text(file);
    for (guint i = 0; i < exercises->len; i++)
        add_stray(file, exercises->pdata[i]);
}

static void take_unnamed(File *file, NameKind kind)
{
    switch (kind) {
    case NAME_CUDA:
        read_file(file);
        if (file->text == NULL)
            add_candidate(file, NULL, 0, false);
        else if (!take_by_contents(file))
            add_stray(file, file->home);
        break;
    case NAME_CODE: // a driver includes the contract too, but has no kernel
        if (!take_by_name(file, false) && !(has_kernel(file) && take_by_contents(file)))
            add_stray(file, file->home);
        break;
    case NAME_BARE:
        if (has_kernel(file) && take_by_name(file, false))
            break;
        if (file->text != NULL)
            add_stray(file, file->home);
        break;
    case NAME_HEADER:
        take_header(file);
        break;
    case NAME_OTHER:
        add_stray(file, file->home);
        break;
    case NAME_FURNITURE:
        break;
    }
}

// Any text can be included, even another exercise's file.
static void add_header(File *file, NameKind kind)
{
    const char *path = file->sifting->origin.path;
    if (kind == NAME_HEADER
            ? g_regex_match_simple("(^|/)(harness|grading)/", path, 0, 0)
            : path_is_the_workbooks(path) || path_is_build_product(path) || *file->name == '.' ||
                  (!file->is_wanted && comes_with_a_exercise(file)))
        return;
    read_file(file);
    if (file->text == NULL && kind != NAME_HEADER)
        return;
    if (file->text != NULL && (file->is_wanted || kind == NAME_HEADER))
        includes_add_names(file->text, file->sifting->included);
    Candidate header = as_candidate(file);
    header.file = file->name;
    candidates_add(file->sifting->student->headers, header);
    file->is_wanted = true;
}

// A whole class may bring the same text, and it is written once.
static bool store_text_once(const File *file, GError **error)
{
    g_autofree char *path = g_build_filename(file->sifting->texts, file->hash, NULL);
    g_autofree char *hash = source_hash(path);
    return g_strcmp0(hash, file->hash) == 0 || store_bytes(path, file->text, -1, error);
}

bool sift_file(const Sifting *sifting, const Entry *entry, GError **error)
{
    const char *path = sifting->origin.path;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *folder_name = g_path_get_basename(folder);
    g_autofree char *name = plain_name(path);
    File file = {sifting, entry, name,
                 .home = strchr(folder_name, '_') ? exercises_find(sifting->exercises, folder_name)
                                                  : NULL};
    const bool is_in_common = g_regex_match_simple("(^|/)common/", path, 0, 0);
    if (!take_by_name(&file, true) && !path_is_the_workbooks(path) && !is_in_common)
        take_unnamed(&file, name_kind(name));
    add_header(&file, name_kind(name));
    const bool is_stored = !file.is_wanted || file.text == NULL || store_text_once(&file, error);
    g_free(file.text);
    g_free(file.hash);
    g_free(file.hash_as_sent);
    g_clear_error(&file.refusal);
    return is_stored;
}

void sift_finish(Student *student, GHashTable *included)
{
    g_autoptr(GHashTable) plain = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree const char **names = (const char **)g_hash_table_get_keys_as_array(included, NULL);
    for (const char **name = names; *name != NULL; name++)
        g_hash_table_add(plain, plain_name(*name));
    for (guint i = 0; i < student->headers->len; i++) {
        Candidate *header = student->headers->pdata[i];
        g_autofree char *name = g_path_get_basename(header->path);
        header->is_named = g_hash_table_contains(included, name);
    }
    for (guint i = student->strays->len; i-- > 0;) {
        g_autofree char *name = plain_name(((const Candidate *)student->strays->pdata[i])->path);
        if (g_hash_table_contains(plain, name))
            g_ptr_array_remove_index(student->strays, i);
    }
}
