// Sorts a student's entries into litter, archives to open, and candidates for a chapter's files.
#include "class/intake.h"

#include "class/store.h"
#include "grade/grade.h"

#include <glib/gstdio.h>
#include <string.h>

// What a student has used of the limits.
typedef struct {
    uint64_t entries;
    uint64_t unpacked_bytes;
    bool is_spent;
} Usage;

struct Intake {
    const GPtrArray *chapters;
    char *texts;
    GRegex *decoration;
    GHashTable *usage; // Student to Usage
    GError *error;
};

// Where the walk is.
typedef struct {
    Intake *intake;
    Student *student;
    const char *attempt;
    const char *archive; // the path of the archive that is open, or NULL
    unsigned nesting;
} Place;

Intake *intake_create(const GPtrArray *chapters, const char *texts)
{
    Intake *intake = g_new0(Intake, 1);
    intake->chapters = chapters;
    intake->texts = g_strdup(texts);
    // What editors, browsers and an LMS add to a name: .txt, " (1)", "-2", "-UUID", " - Copy".
    intake->decoration = g_regex_new("(\\.txt|\\.cu(?=\\.cu$)|[ _+]*\\(\\d+\\)|-\\d+|"
                                     "-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|"
                                     "[ _+-]+copy([ _]\\d+)?)(?=(\\.[a-z]+)*$)",
                                     0, 0, NULL);
    intake->usage = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return intake;
}

void intake_destroy(Intake *intake)
{
    if (intake == NULL)
        return;
    g_free(intake->texts);
    g_regex_unref(intake->decoration);
    g_hash_table_unref(intake->usage);
    g_clear_error(&intake->error);
    g_free(intake);
}

bool intake_finish(Intake *intake, GError **error)
{
    if (intake->error == NULL)
        return true;
    g_propagate_error(error, g_steal_pointer(&intake->error));
    return false;
}

static bool has_part(const char *path, const char *part)
{
    return g_str_has_prefix(path, part + 1) || strstr(path, part) != NULL;
}

bool path_is_litter(const char *path)
{
    static const char *const parts[] = {
        "/__MACOSX/",  "/._",          "/.DS_Store",     "/.git/",
        "/.workbook/", "/.history/",   "/.vs/",          "/.cache/",
        "/.Trash",     "/CMakeFiles/", "/grading/stub/", "/.ipynb_checkpoints/"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (has_part(path, parts[i]))
            return true;
    return false;
}

// "Vector-Double (1).CU.txt" is vector_double.cu.
static char *plain_name(const Intake *intake, const char *path)
{
    enum { MOST_DECORATIONS = 4 };
    const char *slash = strrchr(path, '/');
    char *name = g_strstrip(g_utf8_strdown(slash != NULL ? slash + 1 : path, -1));
    for (int i = 0; i < MOST_DECORATIONS; i++) {
        char *shorter = g_regex_replace_literal(intake->decoration, name, -1, 0, "", 0, NULL);
        g_free(name);
        name = shorter;
    }
    return g_strdelimit(name, " -+", '_');
}

static void refuse(const Place *place, const char *path, const char *reason)
{
    student_add_candidate(place->student, (Candidate){.path = (char *)path,
                                                      .attempt = (char *)place->attempt,
                                                      .refusal = (char *)reason});
}

// One of the student's files, read at most once however many chapters it might be for.
typedef struct {
    char *text;
    char *hash;
    char *hash_as_sent;
    GError *refusal;
} Contents;

static void contents_read(Contents *contents, const Entry *entry)
{
    if (contents->text != NULL || contents->refusal != NULL)
        return;
    if (entry->kind != ENTRY_FILE) {
        g_set_error(&contents->refusal, WORKBOOK_ERROR, 0, "it is a link, not a file");
        return;
    }
    g_autoptr(GByteArray) bytes = entry_read(entry, SOURCE_MAX_BYTES, &contents->refusal);
    if (bytes != NULL)
        contents->text = source_decode(bytes->data, bytes->len, &contents->refusal);
    if (bytes == NULL || contents->text == NULL)
        return;
    contents->hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, contents->text, -1);
    contents->hash_as_sent =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, bytes->data, bytes->len);
}

static void add_candidate(const Place *place, const char *path, const Contents *contents,
                          const Chapter *chapter, size_t index, bool is_named)
{
    Intake *intake = place->intake;
    if (contents->text != NULL && intake->error == NULL) {
        g_autofree char *stored = g_build_filename(intake->texts, contents->hash, NULL);
        store_bytes(stored, contents->text, -1, &intake->error);
    }
    student_add_candidate(place->student,
                          (Candidate){(char *)path, (char *)place->attempt, chapter->name,
                                      chapter->files[index], contents->hash, contents->hash_as_sent,
                                      contents->refusal ? contents->refusal->message : NULL,
                                      is_named});
}

// A file called lab1.cu is a chapter's if it includes that chapter's contract or, including none,
// names its function.
static void take_by_contents(const Place *place, const char *path, const Contents *contents)
{
    const GPtrArray *chapters = place->intake->chapters;
    const char *const endings[] = {".h", "("};
    bool found = false;
    for (size_t pass = 0; pass < G_N_ELEMENTS(endings) && !found; pass++) {
        for (guint i = 0; i < chapters->len; i++) {
            const Chapter *chapter = chapters->pdata[i];
            const char *topic = strchr(chapter->name, '_') + 1;
            g_autofree char *sign = g_strconcat(topic, endings[pass], NULL);
            if (strstr(contents->text, sign) != NULL) {
                add_candidate(place, path, contents, chapter, 0, false);
                found = true;
            }
        }
    }
}

static void take_file(const Place *place, const char *path, const Entry *entry)
{
    const GPtrArray *chapters = place->intake->chapters;
    g_autofree char *name = plain_name(place->intake, path);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *folder_name = g_path_get_basename(folder);
    // A file in a chapter's own folder is for no other chapter.
    const Chapter *home = strchr(folder_name, '_') ? chapters_find(chapters, folder_name) : NULL;
    Contents contents = {0};
    bool is_named = false;
    for (guint i = 0; i < chapters->len; i++) {
        const Chapter *chapter = chapters->pdata[i];
        for (size_t index = 0; chapter->files[index] != NULL; index++) {
            g_autofree char *wanted = g_utf8_strdown(chapter->files[index], -1);
            if (!g_str_equal(name, g_strdelimit(wanted, "-", '_')) || (home && home != chapter))
                continue;
            contents_read(&contents, entry);
            add_candidate(place, path, &contents, chapter, index, true);
            is_named = true;
        }
    }
    // A whole checkout brings the workbook's own samples and solutions.
    const bool is_the_workbooks = has_part(path, "/tests/") || has_part(path, "/common/") ||
                                  (home != NULL && has_part(path, "/solutions/"));
    if (!is_named && !is_the_workbooks && g_str_has_suffix(name, ".cu")) {
        contents_read(&contents, entry);
        if (contents.text != NULL)
            take_by_contents(place, path, &contents);
        else
            refuse(place, path, contents.refusal->message);
    }
    g_free(contents.text);
    g_free(contents.hash);
    g_free(contents.hash_as_sent);
    g_clear_error(&contents.refusal);
}

static WalkStep take(const Place *place, const char *path, const Entry *entry);

static WalkStep take_from_archive(const Entry *entry, void *context)
{
    const Place *place = context;
    g_autofree char *path = g_strconcat(place->archive, "/", entry->path, NULL);
    return take(place, path, entry);
}

static void take_archive(const Place *place, const char *path, const Entry *entry)
{
    if (place->nesting == INTAKE_MAX_NESTING) {
        g_autofree char *reason =
            g_strdup_printf("archives are nested past the limit of %d deep", INTAKE_MAX_NESTING);
        refuse(place, path, reason);
        return;
    }
    Place inside = {place->intake, place->student, place->attempt, path, place->nesting + 1};
    g_autofree char *spill = g_strdup_printf("%s/archive%u", place->intake->texts, inside.nesting);
    g_autoptr(GError) error = NULL;
    if (!store_folder(place->intake->texts, &error) ||
        !entry_save(entry, INTAKE_MAX_ARCHIVE_BYTES, spill, &error) ||
        !walk_archive(spill, take_from_archive, &inside, &error))
        refuse(place, path, error->message);
    g_remove(spill);
}

// Past a limit nothing of the student's is graded: what was not read might have been the real work.
static bool is_within_limits(const Place *place, const char *path, const Entry *entry)
{
    Usage *usage = g_hash_table_lookup(place->intake->usage, place->student);
    if (usage == NULL) {
        usage = g_new0(Usage, 1);
        g_hash_table_insert(place->intake->usage, place->student, usage);
    }
    if (usage->is_spent)
        return false;
    usage->entries++;
    if (place->archive != NULL)
        usage->unpacked_bytes += MIN(entry->size, (uint64_t)INTAKE_MAX_UNPACKED_BYTES + 1);
    g_autofree char *limit = NULL;
    if (usage->entries > INTAKE_MAX_ENTRIES)
        limit = g_strdup_printf("%d entries", INTAKE_MAX_ENTRIES);
    else if (usage->unpacked_bytes > INTAKE_MAX_UNPACKED_BYTES)
        limit = g_strdup_printf("%d MB unpacked", INTAKE_MAX_UNPACKED_BYTES >> 20);
    else if (place->student->candidates->len > INTAKE_MAX_CANDIDATES)
        limit = g_strdup_printf("%d chapter files and refused entries", INTAKE_MAX_CANDIDATES);
    else
        return true;
    usage->is_spent = true;
    g_autofree char *reason = g_strconcat("the submission is over the limit of ", limit, NULL);
    g_ptr_array_set_size(place->student->candidates, 0);
    refuse(place, place->archive != NULL ? place->archive : path, reason);
    return false;
}

static WalkStep take(const Place *place, const char *path, const Entry *entry)
{
    if (!is_within_limits(place, path, entry))
        return place->archive != NULL ? WALK_STOP : WALK_SKIP_FOLDER;
    if (path_escapes(entry->path) || path_escapes(path))
        refuse(place, path, "it would land outside the work folder");
    else if (path_is_litter(path))
        return WALK_SKIP_FOLDER;
    else if (entry->kind == ENTRY_UNREADABLE)
        refuse(place, path, "the folder is nested too deep, or cannot be read");
    else if (entry->kind == ENTRY_LINK && (*path == '\0' || path_is_archive(path)))
        refuse(place, entry->path, "it is a link");
    else if (entry->kind != ENTRY_FOLDER && path_is_archive(path))
        take_archive(place, path, entry);
    else if (entry->kind != ENTRY_FOLDER)
        take_file(place, path, entry);
    return WALK_ON;
}

WalkStep intake_take(Intake *intake, Student *student, const char *attempt, const char *path,
                     const Entry *entry)
{
    return take(&(Place){intake, student, attempt, NULL, 0}, path, entry);
}
