// Finds the submissions that are left to grade, and gives them to this machine or to Slurm.
#include "class/run/grading.h"

#include "base/memory.h"
#include "class/jobs/pool.h"
#include "class/jobs/slurm.h"
#include "class/run/outcome.h"

#include <glib/gstdio.h>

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
                        options->at_once > 0 ? options->at_once : memory_graders_at_once(), error);
    g_autofree char *folder = classroom_path(classroom, "work/slurm");
    g_autofree char *course = course_to_text(options->course, classroom->exercises);
    const SlurmRequest request = {folder, course, options->at_once, options->slurm_options};
    return slurm_run(&classroom->rules, jobs, &request, &classroom->lost, error);
}
