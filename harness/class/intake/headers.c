// Finds an #include's file in an upload, where folders may be gone and names decorated.
#include "class/intake/headers.h"

#include "base/files.h"
#include "base/source.h"
#include "class/intake/names.h"
#include "course/includes.h"

#include <string.h>

// Where a file lies, the likeliest to be meant first.
typedef enum { AS_INCLUDED, BESIDE, IN_CHAPTER, IN_COMMON, ELSEWHERE, OUT_OF_REACH } Place;

typedef struct {
    const Shelf *shelf;
    const Student *student;
    const Exercise *exercise;
    const char *main_path;
} Search;

// One #include.
typedef struct {
    const Search *search;
    const Source *includer;
    const char *include;
    char *name;  // without its folders
    char *plain; // and without decoration
} Wanted;

// The folder of `path`, read from the folder of the file `from`.
static char *folder_from(const char *from, const char *path)
{
    g_autofree char *joined = g_build_filename("/", from, "..", path, "..", NULL);
    return g_canonicalize_filename(joined, NULL);
}

static Place place_of(const Wanted *wanted, const Candidate *file)
{
    g_autofree char *folder = folder_from(file->path, "file");
    const char *const from[] = {wanted->includer->path, wanted->search->main_path};
    for (size_t i = 0; i < G_N_ELEMENTS(from); i++) {
        g_autofree char *meant = folder_from(from[i], wanted->include);
        if (g_str_equal(folder, meant))
            return i == 0 ? AS_INCLUDED : IN_CHAPTER;
        g_autofree char *beside = folder_from(from[i], "file");
        if (g_str_equal(folder, beside))
            return i == 0 ? BESIDE : IN_CHAPTER;
    }
    if (path_is_the_workbooks(file->path) || path_is_build_product(file->path))
        return OUT_OF_REACH;
    if (g_str_has_suffix(folder, "/common"))
        return IN_COMMON;
    // A math.h in some far folder is not what <math.h> means.
    g_autofree char *quoted = g_strconcat("\"", wanted->include, "\"", NULL);
    return strstr(wanted->includer->text, quoted) != NULL ? ELSEWHERE : OUT_OF_REACH;
}

static bool is_spelt_alike(const Wanted *wanted, const Candidate *file)
{
    g_autofree char *name = g_path_get_basename(file->path);
    return g_str_equal(name, wanted->name);
}

// mem_copy.h looks like a copy of mem.h, and step-2.h like a later step-1.h, until both are
// included.
static bool is_another_header(const Wanted *wanted, const Candidate *file)
{
    if (is_spelt_alike(wanted, file))
        return false;
    const GPtrArray *headers = wanted->search->student->headers;
    g_autofree char *name = g_path_get_basename(file->path);
    for (guint i = 0; i < headers->len; i++) {
        const Candidate *version = headers->pdata[i];
        g_autofree char *its_name = g_path_get_basename(version->path);
        if (version->is_named && g_str_equal(its_name, name))
            return true;
    }
    return false;
}

// Above 0 if `one` is more likely meant than `other`.
static int compare_files(const Wanted *wanted, const Candidate *one, const Candidate *other)
{
    const Place ones = place_of(wanted, one);
    const Place others = place_of(wanted, other);
    const int order[] = {
        is_another_header(wanted, other) - is_another_header(wanted, one),
        one->is_accepted - other->is_accepted,
        (others == ELSEWHERE) - (ones == ELSEWHERE),
        strcmp(one->attempt, other->attempt),
        (one->serial > other->serial) - (one->serial < other->serial),
        is_spelt_alike(wanted, one) - is_spelt_alike(wanted, other),
        (int)others - (int)ones,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++)
        if (order[i] != 0)
            return order[i];
    return 0;
}

static GPtrArray *likeliest_files(const Wanted *wanted)
{
    const GPtrArray *headers = wanted->search->student->headers;
    GPtrArray *best = g_ptr_array_new();
    for (guint i = 0; i < headers->len; i++) {
        Candidate *file = headers->pdata[i];
        if (!g_str_equal(file->file, wanted->plain) || place_of(wanted, file) == OUT_OF_REACH ||
            (*file->exercise != '\0' &&
             !g_str_equal(file->exercise, wanted->search->exercise->name)))
            continue;
        const int order = best->len > 0 ? compare_files(wanted, file, best->pdata[0]) : 0;
        if (order > 0)
            g_ptr_array_set_size(best, 0);
        if (order >= 0)
            g_ptr_array_add(best, file);
    }
    return best;
}

static Source *read_text(const Shelf *shelf, const char *name, const Candidate *file,
                         GError **error)
{
    g_autofree char *path = g_build_filename(shelf->texts, file->hash, NULL);
    g_autofree char *text = source_read(path, error);
    return text != NULL ? source_create(name, file->path, text) : NULL;
}

static Source *find_in_upload(const Source *includer, const char *include, void *context,
                              GError **error)
{
    enum { LONGEST_NAME = 200 }; // it becomes a file's
    const Search *search = context;
    g_autofree char *name = g_path_get_basename(include);
    g_autofree char *plain = plain_name(name);
    g_autoptr(GPtrArray) best = likeliest_files(&(Wanted){search, includer, include, name, plain});
    if (best->len == 0 || strlen(name) > LONGEST_NAME)
        return NULL;
    const Candidate *first = best->pdata[0];
    for (guint i = 0; i < best->len; i++) {
        const Candidate *file = best->pdata[i];
        if (*file->refusal != '\0')
            g_set_error(error, WORKBOOK_ERROR, 0, "%s was refused: %s", file->path, file->refusal);
        else if (!g_str_equal(file->hash, first->hash))
            g_set_error(error, WORKBOOK_ERROR, 0, "ambiguous: rival headers %s and %s", first->path,
                        file->path);
        else
            continue;
        return NULL;
    }
    return read_text(search->shelf, name, first, error);
}

GPtrArray *headers_find(const Shelf *shelf, const Student *student, const Exercise *exercise,
                        const Choice *choice, GError **error)
{
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_destroy);
    for (guint i = 0; i < choice->files->len; i++) {
        const Candidate *file = choice->files->pdata[i];
        Source *source = file != NULL ? read_text(shelf, exercise->files[i], file, error)
                                      : source_create(exercise->files[i], exercise->files[i], "");
        if (source == NULL)
            return NULL;
        g_ptr_array_add(sources, source);
    }
    Search search = {shelf, student, exercise, ((const Source *)sources->pdata[0])->path};
    if (!includes_gather(shelf->workspace, sources, find_in_upload, &search, error))
        return NULL;
    g_ptr_array_remove_range(sources, 0, choice->files->len);
    return g_steal_pointer(&sources);
}

char *headers_hash(const GPtrArray *headers)
{
    if (headers == NULL || headers->len == 0)
        return g_strdup("");
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    for (guint i = 0; i < headers->len; i++) {
        hash_add_text(hash, ((const Source *)headers->pdata[i])->name);
        hash_add_text(hash, ((const Source *)headers->pdata[i])->text);
    }
    return g_strdup(g_checksum_get_string(hash));
}

static GPtrArray *headers_in_use(const Shelf *shelf, const Student *student,
                                 const Exercise *exercise)
{
    g_auto(Choice) choice = choice_make(student, exercise, NULL);
    return headers_find(shelf, student, exercise, &choice, NULL);
}

static gboolean is_called(const void *header, const void *plain)
{
    return g_str_equal(((const Candidate *)header)->file, plain);
}

static gboolean is_for(const void *candidate, const void *exercise)
{
    return g_str_equal(((const Candidate *)candidate)->exercise, exercise);
}

static gboolean has_hash(const void *header, const void *hash)
{
    return g_str_equal(((const Candidate *)header)->hash, hash);
}

// Gives the exercise its own copy of each header of `again`, but for the names in `taken`.
static void give_headers(Student *student, const Student *again, const Exercise *exercise,
                         GHashTable *taken)
{
    for (guint i = student->headers->len; i-- > 0;) {
        const Candidate *old = student->headers->pdata[i];
        if (is_for(old, exercise->name) && !g_hash_table_contains(taken, old->file) &&
            g_ptr_array_find_with_equal_func(again->headers, old->file, is_called, NULL))
            g_ptr_array_remove_index(student->headers, i);
    }
    for (guint i = 0; i < again->headers->len; i++) {
        Candidate header = *(const Candidate *)again->headers->pdata[i];
        header.exercise = exercise->name;
        header.is_accepted = true;
        if (!g_hash_table_contains(taken, header.file))
            candidates_add(student->headers, header);
    }
}

void headers_accept(const Shelf *shelf, Student *student, const Student *again,
                    const GPtrArray *scope, GPtrArray *accepted)
{
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < accepted->len; i++)
        give_headers(student, again, accepted->pdata[i], taken);
    for (guint i = 0; i < accepted->len; i++) {
        g_autoptr(GPtrArray) used = headers_in_use(shelf, student, accepted->pdata[i]);
        for (guint j = 0; used != NULL && j < used->len; j++)
            g_hash_table_add(taken, plain_name(((const Source *)used->pdata[j])->name));
    }
    for (guint i = 0; i < scope->len; i++) {
        Exercise *exercise = scope->pdata[i];
        // With the exercise's stub come the course's headers, which are no resubmission.
        if (g_ptr_array_find_with_equal_func(again->candidates, exercise->name, is_for, NULL))
            continue;
        g_autoptr(GPtrArray) before = headers_in_use(shelf, student, exercise);
        give_headers(student, again, exercise, taken);
        g_autoptr(GPtrArray) after = headers_in_use(shelf, student, exercise);
        g_autofree char *hash_before = headers_hash(before);
        g_autofree char *hash_after = headers_hash(after);
        if (!g_str_equal(hash_before, hash_after))
            g_ptr_array_add(accepted, exercise);
    }
}

// New work that comes without its contract means the course's, not one that was edited before.
static bool is_outdated(const Candidate *header, const GPtrArray *renewed)
{
    for (guint i = 0; i < renewed->len; i++) {
        const Exercise *exercise = renewed->pdata[i];
        g_autofree char *contract =
            exercise->is_step
                ? g_build_filename(exercise->grading_folder, "stub", header->file, NULL)
                : g_build_filename(exercise->folder, header->file, NULL);
        if (g_file_test(contract, G_FILE_TEST_EXISTS))
            return true;
    }
    return false;
}

// An accepted header gives way to one that the class has never had, or that comes with new work.
static bool is_replaced(const Candidate *header, const Student *last, const Candidate *uploaded,
                        const GPtrArray *renewed)
{
    if (!is_called(uploaded, header->file))
        return false;
    for (guint i = 0; i < renewed->len; i++)
        if (is_for(header, ((const Exercise *)renewed->pdata[i])->name))
            return true;
    return !header->is_accepted ||
           !g_ptr_array_find_with_equal_func(last->headers, uploaded->hash, has_hash, NULL);
}

void headers_keep(Student *student, const Student *last, const GPtrArray *renewed)
{
    const guint uploaded = student->headers->len;
    for (guint i = 0; i < last->headers->len; i++) {
        const Candidate *header = last->headers->pdata[i];
        bool stays = !is_outdated(header, renewed);
        for (guint j = 0; stays && j < uploaded; j++)
            stays = !is_replaced(header, last, student->headers->pdata[j], renewed);
        if (stays)
            candidates_add(student->headers, *header);
    }
}
