// Tells a student's files apart by name, and failing that by what they hold.
#include "class/intake/sift.h"

#include "base/source.h"
#include "base/store.h"
#include "class/intake/names.h"
#include "class/intake/signs.h"
#include "course/includes.h"

#include <string.h>

// One of the student's files, read at most once however many exercises it might be for.
typedef struct {
    const Sifting *sifting;
    const Entry *entry;
    char *name;         // the plain one
    const char *folder; // the name of the one it lies in, if that is a chapter's or a step's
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

static bool is_folder_of(const char *name, const Exercise *exercise)
{
    return g_ascii_strcasecmp(name, exercise->chapter) == 0 ||
           g_ascii_strcasecmp(name, exercise->name) == 0;
}

// NULL if the folder's name is no chapter's and no step's.
static const Exercise *exercise_in_folder(const GPtrArray *exercises, const char *name)
{
    for (guint i = 0; i < exercises->len; i++)
        if (is_folder_of(name, exercises->pdata[i]))
            return exercises->pdata[i];
    return NULL;
}

// Whether the file is called what the exercise's is: in whole, or up to the first dot. One in a
// chapter's folder is for no other chapter.
static bool is_called(const File *file, const Exercise *exercise, size_t index, bool in_whole)
{
    if (file->folder != NULL && !is_folder_of(file->folder, exercise))
        return false;
    const char *name = exercise->files[index];
    // The "_copy" of strided_copy.cu is gone from a plain name, as if it marked a copy.
    g_autofree char *wanted = strstr(file->sifting->origin.path, name) != NULL
                                  ? plain_name(name)
                                  : g_strdelimit(g_utf8_strdown(name, -1), "-", '_');
    const size_t stem = strcspn(wanted, ".");
    return in_whole ? g_str_equal(file->name, wanted)
                    : strcspn(file->name, ".") == stem && strncmp(file->name, wanted, stem) == 0;
}

// Returns whether that accounts for the file. A step's name alone does not: saxpy.cu is also what a
// student might call their answer to the main exercise.
static bool take_by_name(File *file, bool in_whole)
{
    const GPtrArray *exercises = file->sifting->exercises;
    bool is_settled = false;
    for (guint i = 0; i < exercises->len; i++) {
        const Exercise *exercise = exercises->pdata[i];
        for (size_t index = 0; exercise->files[index] != NULL; index++) {
            if (!is_called(file, exercise, index, in_whole))
                continue;
            add_candidate(file, exercise, index, in_whole);
            is_settled |= !exercise->is_step || index > 0 ||
                          (file->text != NULL && text_answers_step(file->text, exercise));
        }
    }
    return is_settled;
}

static bool take_by_contents(File *file)
{
    g_autoptr(GPtrArray) exercises = exercises_in_text(file->sifting->exercises, file->text);
    for (guint i = 0; i < exercises->len; i++)
        add_candidate(file, exercises->pdata[i], 0, false);
    return exercises->len > 0;
}

// A checkout brings each chapter's driver and recipes, and chapters that the course leaves out.
static bool comes_with_a_chapter(const File *file)
{
    const GPtrArray *exercises = file->sifting->exercises;
    g_autoptr(GRegex) regex = g_regex_new("(?:^|/)chapters/(\\d+_[^/]+)/(.*)", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, file->sifting->origin.path, 0, &match))
        return g_str_equal(file->name, "main.c");
    g_autofree char *folder = g_match_info_fetch(match, 1);
    g_autofree char *rest = g_match_info_fetch(match, 2);
    const Exercise *exercise = exercise_in_folder(exercises, folder);
    g_autofree char *ours = exercise ? g_build_filename(exercise->folder, rest, NULL) : NULL;
    return ours == NULL || g_file_test(ours, G_FILE_TEST_EXISTS);
}

// With no exercise, it might hold any one's answer.
static void add_stray(const File *file, const Exercise *exercise)
{
    if (file->entry->size == 0 || comes_with_a_chapter(file) ||
        path_is_build_product(file->sifting->origin.path))
        return;
    Candidate stray = file->sifting->origin;
    stray.exercise = exercise != NULL ? exercise->name : NULL;
    student_add_stray(file->sifting->student, stray);
}

// For the exercises that its folder or else its name points to.
static void take_stray(const File *file)
{
    const GPtrArray *exercises = file->sifting->exercises;
    bool is_settled = file->folder != NULL;
    for (guint i = 0; i < exercises->len; i++) {
        const Exercise *exercise = exercises->pdata[i];
        bool is_meant = file->folder != NULL && is_folder_of(file->folder, exercise);
        for (size_t index = 0; exercise->files[index] != NULL; index++)
            is_meant |= is_called(file, exercise, index, false);
        if (is_meant)
            add_stray(file, exercise);
        is_settled |= is_meant && !exercise->is_step;
    }
    if (!is_settled)
        add_stray(file, NULL);
}

static void take_header(File *file)
{
    if (!has_kernel(file))
        return;
    g_autoptr(GPtrArray) exercises = exercises_in_text(file->sifting->exercises, file->text);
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
            take_stray(file);
        break;
    case NAME_CODE: // a driver includes the contract too, but has no kernel
        if (!take_by_name(file, false) && !(has_kernel(file) && take_by_contents(file)))
            take_stray(file);
        break;
    case NAME_BARE:
        if (has_kernel(file) && take_by_name(file, false))
            break;
        if (file->text != NULL)
            take_stray(file);
        break;
    case NAME_HEADER:
        take_header(file);
        break;
    case NAME_OTHER:
        take_stray(file);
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
                  (!file->is_wanted && comes_with_a_chapter(file)))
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
                 .folder =
                     exercise_in_folder(sifting->exercises, folder_name) ? folder_name : NULL};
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
