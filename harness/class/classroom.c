// Opens a class's folder, reads its inputs, and has what is left to do graded.
#include "class/classroom.h"

#include "base/files.h"
#include "class/enrol.h"
#include "class/outcome.h"
#include "class/pool.h"
#include "class/record.h"
#include "class/slurm.h"
#include "class/store.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

char *classroom_path(const Classroom *classroom, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *name = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_build_filename(classroom->out, name, NULL);
}

static bool holds_any(const char *folder, const char *pattern)
{
    g_autoptr(GPtrArray) paths = files_list(folder, pattern);
    return paths->len > 0;
}

// Whether the folder is no earlier run's, and holds what a run would replace or pass over.
static bool is_in_other_use(const Classroom *classroom, const char *work)
{
    static const char *const outputs[] = {"grades.csv", "gradebook.*", "summary.html", "run.json",
                                          "feedback",   "sources",     "base"};
    if (holds_any(work, "lock"))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(outputs); i++)
        if (holds_any(classroom->out, outputs[i]))
            return true;
    g_autofree char *parent = g_build_filename(classroom->out, "..", NULL);
    const bool may_be_a_students = store_is_same(parent, classroom->upload);
    return holds_any(work, "*") || (may_be_a_students && holds_any(classroom->out, "*"));
}

static bool claim_folder(Classroom *classroom, GError **error)
{
    if (!g_file_test(classroom->upload, G_FILE_TEST_EXISTS))
        return store_fail("read", classroom->options.upload, error);
    g_autofree char *work = classroom_path(classroom, "work");
    if (store_is_same(classroom->out, classroom->upload) || is_in_other_use(classroom, work)) {
        g_set_error(error, WORKBOOK_ERROR, 0,
                    "%s holds files that the results could replace: choose another folder",
                    classroom->out);
        return false;
    }
    g_autofree char *lock = classroom_path(classroom, "work/lock");
    if (!store_folder(work, error))
        return false;
    classroom->lock_fd = open(lock, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (classroom->lock_fd < 0)
        return store_fail("write", lock, error);
    // Workers do not inherit this kind of lock, so it ends at once with a run that is killed. Some
    // clusters' file systems have no locks at all.
    if (lockf(classroom->lock_fd, F_TLOCK, 0) == 0 || (errno != EAGAIN && errno != EACCES))
        return true;
    g_set_error(error, WORKBOOK_ERROR, 0, "another run is using %s", classroom->out);
    return false;
}

Classroom *classroom_open(const ClassOptions *options, GError **error)
{
    g_autoptr(Classroom) classroom = g_new0(Classroom, 1);
    classroom->options = *options;
    classroom->out = g_canonicalize_filename(options->out, NULL);
    classroom->upload = g_canonicalize_filename(options->upload, NULL);
    classroom->texts = classroom_path(classroom, "work/texts");
    classroom->secrets[0] = classroom->out;
    classroom->secrets[1] = classroom->upload;
    classroom->secrets[2] = options->gradebook;
    classroom->lock_fd = -1;
    classroom->warnings = g_ptr_array_new_with_free_func(g_free);
    if (!claim_folder(classroom, error) || !record_load(classroom, error) ||
        !(options->student != NULL ? enrol_again : enrol_class)(classroom, error))
        return NULL;
    g_autofree char *overrides = classroom_path(classroom, "overrides.csv");
    g_autofree char *roster = classroom_path(classroom, SAVED_ROSTER);
    classroom->overrides = overrides_read(overrides, options->exercises, error);
    // Saved last, so that a command which is refused changes nothing.
    if (classroom->overrides == NULL ||
        !overrides_check(classroom->overrides, classroom->roster, error) ||
        !roster_save(classroom->roster, roster, error) || !record_save(classroom, error))
        return NULL;
    return g_steal_pointer(&classroom);
}

void classroom_destroy(Classroom *classroom)
{
    if (classroom == NULL)
        return;
    if (classroom->lock_fd >= 0)
        close(classroom->lock_fd);
    g_free(classroom->out);
    g_free(classroom->upload);
    g_free(classroom->texts);
    g_clear_pointer(&classroom->exercises, g_ptr_array_unref);
    g_clear_pointer(&classroom->roster, g_ptr_array_unref);
    g_clear_pointer(&classroom->overrides, g_ptr_array_unref);
    g_clear_pointer(&classroom->regraded_exercises, g_ptr_array_unref);
    json_decref(classroom->record);
    course_destroy(classroom->recorded_course);
    g_ptr_array_unref(classroom->warnings);
    gradebook_destroy(classroom->gradebook);
    g_free(classroom);
}

// How many students have each job's folder.
static GHashTable *count_sharers(const Classroom *classroom)
{
    GHashTable *sharers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < classroom->roster->len; i++) {
        for (guint index = 0; index < classroom->exercises->len; index++) {
            g_auto(Outcome) outcome = outcome_plan(classroom, classroom->roster->pdata[i], index);
            if (outcome.job == NULL)
                continue;
            const guint count = GPOINTER_TO_UINT(g_hash_table_lookup(sharers, outcome.job));
            g_hash_table_insert(sharers, g_strdup(outcome.job), GUINT_TO_POINTER(count + 1));
        }
    }
    return sharers;
}

static bool needs_grading(const Classroom *classroom, const Student *student,
                          const Outcome *outcome, GHashTable *sharers)
{
    g_autoptr(Result) result = job_load_result(outcome->job);
    if (result == NULL)
        return true;
    if (classroom->regraded == NULL)
        return result->verdict == VERDICT_ERROR;
    if (student != classroom->regraded ||
        !g_ptr_array_find(classroom->regraded_exercises, outcome->exercise, NULL))
        return false;
    // On a GPU the same files may score otherwise the next time, which would move a classmate.
    return result->verdict == VERDICT_ERROR ||
           GPOINTER_TO_UINT(g_hash_table_lookup(sharers, outcome->job)) == 1;
}

static bool list_jobs(const Classroom *classroom, GHashTable *sharers, GPtrArray *jobs,
                      GError **error)
{
    g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < classroom->roster->len; i++) {
        const Student *student = classroom->roster->pdata[i];
        for (guint index = 0; index < classroom->exercises->len; index++) {
            g_auto(Outcome) outcome = outcome_plan(classroom, student, index);
            if (outcome.job == NULL || g_hash_table_contains(listed, outcome.job) ||
                !needs_grading(classroom, student, &outcome, sharers))
                continue;
            g_hash_table_add(listed, g_strdup(outcome.job));
            g_autofree char *result = job_result_path(outcome.job);
            g_remove(result);
            jobs_add(jobs, outcome.job, outcome.exercise, outcome.grader.seed);
            g_autofree char *headers = job_headers_folder(outcome.job);
            if (!outcome_copy_files(classroom, &outcome, outcome.job, headers, error))
                return false;
        }
    }
    return true;
}

bool classroom_grade(Classroom *classroom, GError **error)
{
    const ClassOptions *options = &classroom->options;
    g_autoptr(GHashTable) sharers = count_sharers(classroom);
    g_autoptr(GPtrArray) jobs = jobs_create();
    if (!list_jobs(classroom, sharers, jobs, error))
        return false;
    classroom->distinct = g_hash_table_size(sharers);
    classroom->graded = jobs->len;
    if (!options->uses_slurm)
        return pool_run(&classroom->rules, jobs,
                        options->at_once > 0 ? options->at_once : g_get_num_processors(), error);
    g_autofree char *folder = classroom_path(classroom, "work/slurm");
    g_autofree char *course = course_to_text(options->course, classroom->exercises);
    const SlurmRequest request = {folder, course, options->at_once, options->slurm_options};
    return slurm_run(&classroom->rules, jobs, &request, &classroom->lost, error);
}
