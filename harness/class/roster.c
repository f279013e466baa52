// Holds a class's students, and keeps them between runs.
#include "class/roster.h"

#include "class/store.h"

#include <string.h>

static void candidate_destroy(void *pointer)
{
    Candidate *candidate = pointer;
    g_free(candidate->path);
    g_free(candidate->attempt);
    g_free(candidate->chapter);
    g_free(candidate->file);
    g_free(candidate->hash);
    g_free(candidate->hash_as_sent);
    g_free(candidate->refusal);
    g_free(candidate);
}

static void student_destroy(void *pointer)
{
    Student *student = pointer;
    g_free(student->id);
    g_free(student->name);
    g_free(student->lateness);
    g_free(student->attempt);
    g_ptr_array_unref(student->candidates);
    g_ptr_array_unref(student->notes);
    g_free(student);
}

static char *copy_or_empty(const char *text)
{
    return g_utf8_make_valid(text != NULL ? text : "", -1);
}

GPtrArray *roster_create(void)
{
    return g_ptr_array_new_with_free_func(student_destroy);
}

Student *roster_add(GPtrArray *roster, const char *id, const char *name, Lms lms)
{
    Student *student = g_new(Student, 1);
    *student = (Student){.id = copy_or_empty(id),
                         .name = copy_or_empty(name),
                         .lms = lms,
                         .attempt = g_strdup(""),
                         .candidates = g_ptr_array_new_with_free_func(candidate_destroy),
                         .notes = g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(roster, student);
    return student;
}

Student *roster_find(const GPtrArray *roster, const char *id)
{
    // From the end: a download's next entry is most often the last student's.
    for (guint i = roster->len; i-- > 0;)
        if (g_str_equal(((Student *)roster->pdata[i])->id, id))
            return roster->pdata[i];
    return NULL;
}

static int compare_ids(const void *left, const void *right)
{
    return strverscmp((*(Student *const *)left)->id, (*(Student *const *)right)->id);
}

void roster_sort(GPtrArray *roster)
{
    g_ptr_array_sort(roster, compare_ids);
}

void student_add_candidate(Student *student, Candidate candidate)
{
    Candidate *copy = g_new(Candidate, 1);
    *copy = (Candidate){copy_or_empty(candidate.path),    copy_or_empty(candidate.attempt),
                        copy_or_empty(candidate.chapter), copy_or_empty(candidate.file),
                        copy_or_empty(candidate.hash),    copy_or_empty(candidate.hash_as_sent),
                        copy_or_empty(candidate.refusal), candidate.is_named};
    g_ptr_array_add(student->candidates, copy);
}

void student_add_note(Student *student, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(student->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

bool roster_save(const GPtrArray *roster, const char *path, GError **error)
{
    json_t *students = json_array();
    for (guint i = 0; i < roster->len; i++) {
        const Student *student = roster->pdata[i];
        json_t *files = json_array();
        for (guint j = 0; j < student->candidates->len; j++) {
            const Candidate *file = student->candidates->pdata[j];
            json_array_append_new(
                files, json_pack("[sssssssb]", file->path, file->attempt, file->chapter, file->file,
                                 file->hash, file->hash_as_sent, file->refusal, file->is_named));
        }
        json_array_append_new(students, json_pack("{ss ss si ss? ss so}", "id", student->id, "name",
                                                  student->name, "lms", student->lms, "lateness",
                                                  student->lateness, "attempt", student->attempt,
                                                  "files", files));
    }
    g_autoptr(json_t) json = json_pack("{so}", "students", students);
    return store_json(path, json, error);
}

GPtrArray *roster_load(const char *path, GError **error)
{
    g_autoptr(json_t) json = store_load_json(path, error);
    if (json == NULL)
        return NULL;
    GPtrArray *roster = roster_create();
    const json_t *students = json_object_get(json, "students");
    for (size_t i = 0; i < json_array_size(students); i++) {
        const json_t *saved = json_array_get(students, i);
        Student *student = roster_add(roster, store_text(saved, "id"), store_text(saved, "name"),
                                      (Lms)json_integer_value(json_object_get(saved, "lms")));
        student->lateness = g_strdup(store_text(saved, "lateness"));
        g_free(student->attempt);
        student->attempt = copy_or_empty(store_text(saved, "attempt"));
        const json_t *files = json_object_get(saved, "files");
        for (size_t j = 0; j < json_array_size(files); j++) {
            Candidate file = {0};
            int is_named = 0;
            json_unpack(json_array_get(files, j), "[sssssssb]", &file.path, &file.attempt,
                        &file.chapter, &file.file, &file.hash, &file.hash_as_sent, &file.refusal,
                        &is_named);
            file.is_named = is_named;
            student_add_candidate(student, file);
        }
    }
    return roster;
}
