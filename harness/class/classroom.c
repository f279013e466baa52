// Opens a class's folder, reads its inputs, and has what is left to do graded.
#include "class/classroom.h"

#include "class/outcome.h"
#include "class/pool.h"
#include "class/slurm.h"
#include "class/store.h"
#include "class/upload.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

char *classroom_path(const Classroom *classroom, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *name = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_build_filename(classroom->out, name, NULL);
}

static bool has_path(const Classroom *classroom, const char *name)
{
    g_autofree char *path = classroom_path(classroom, "%s", name);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool claim_folder(Classroom *classroom, GError **error)
{
    static const char *const outputs[] = {"grades.csv", "summary.html", "run.json",
                                          "feedback",   "sources",      "base"};
    if (!g_file_test(classroom->upload, G_FILE_TEST_EXISTS))
        return store_fail("read", classroom->options.upload, error);
    bool is_taken = g_str_equal(classroom->out, classroom->upload);
    for (size_t i = 0; i < G_N_ELEMENTS(outputs); i++)
        is_taken |= has_path(classroom, outputs[i]) && !has_path(classroom, "work/lock");
    if (is_taken) {
        g_set_error(error, WORKBOOK_ERROR, 0,
                    "%s holds files that the results could replace: choose another folder",
                    classroom->out);
        return false;
    }
    g_autofree char *work = classroom_path(classroom, "work");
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

// Moves one student from the upload's roster into the last run's, which it returns.
static GPtrArray *replace_student(const char *saved, GPtrArray *uploaded, const char *id,
                                  GError **error)
{
    guint index = 0;
    if (!g_ptr_array_find(uploaded, roster_find(uploaded, id), &index)) {
        g_set_error(error, WORKBOOK_ERROR, 0, "the upload has no student with the id \"%s\"", id);
        return NULL;
    }
    GPtrArray *roster = roster_load(saved, error);
    if (roster == NULL) {
        g_prefix_error(error, "--student regrades within a class that was graded before; ");
        return NULL;
    }
    g_ptr_array_remove(roster, roster_find(roster, id));
    g_ptr_array_add(roster, g_ptr_array_steal_index(uploaded, index));
    roster_sort(roster);
    return roster;
}

static void mark_latecomers(Classroom *classroom)
{
    bool has_times = false;
    for (guint i = 0; i < classroom->roster->len; i++) {
        Student *student = classroom->roster->pdata[i];
        has_times |= *student->attempt != '\0';
        if (student->lateness == NULL && strcmp(student->attempt, classroom->options.due) > 0)
            student->lateness = g_strdup_printf("late (handed in %s)", student->attempt);
    }
    if (!has_times)
        g_ptr_array_add(classroom->warnings,
                        g_strdup("--due had no effect: this upload does not give times."));
}

static bool read_roster(Classroom *classroom, GError **error)
{
    const ClassOptions *options = &classroom->options;
    g_autofree char *texts = classroom_path(classroom, "work/texts");
    g_autofree char *saved = classroom_path(classroom, "work/roster.json");
    const Upload upload = {classroom->upload, options->chapters, texts,
                           classroom->out,    options->sole_id,  classroom->warnings};
    g_autoptr(GPtrArray) uploaded = upload_read(&upload, error);
    if (uploaded == NULL)
        return false;
    classroom->roster = options->student != NULL
                            ? replace_student(saved, uploaded, options->student, error)
                            : g_ptr_array_ref(uploaded);
    if (classroom->roster == NULL)
        return false;
    if (options->due != NULL)
        mark_latecomers(classroom);
    return roster_save(classroom->roster, saved, error);
}

static bool anyone_handed_in(const GPtrArray *roster, const Chapter *chapter, bool stubs_count)
{
    for (guint i = 0; i < roster->len; i++) {
        g_auto(Choice) choice = choice_make(roster->pdata[i], chapter, NULL);
        if (choice.is_started || choice.has_rivals || (stubs_count && choice.state == CHOICE_MADE))
            return true;
    }
    return false;
}

static GPtrArray *choose_chapters(const Classroom *classroom, const json_t *last, GError **error)
{
    const ClassOptions *options = &classroom->options;
    const char *list = options->chapter_list;
    if (list == NULL && options->student != NULL)
        list = store_text(last, "chapters");
    if (list != NULL)
        return chapters_select(options->chapters, list, error);
    if (options->course->lists_chapters)
        return g_ptr_array_ref((GPtrArray *)options->chapters);
    // A whole checkout brings the stub of every chapter, so stubs count only if there is no more.
    g_autoptr(GPtrArray) chapters = g_ptr_array_new();
    for (int stubs_count = 0; stubs_count <= 1 && chapters->len == 0; stubs_count++)
        for (guint i = 0; i < options->chapters->len; i++)
            if (anyone_handed_in(classroom->roster, options->chapters->pdata[i], stubs_count))
                g_ptr_array_add(chapters, options->chapters->pdata[i]);
    if (chapters->len > 1)
        g_ptr_array_add(classroom->warnings,
                        g_strdup_printf("The totals count all %u chapters that anyone handed in. "
                                        "If fewer were due, name them with --chapters.",
                                        chapters->len));
    if (chapters->len > 0)
        return g_steal_pointer(&chapters);
    g_set_error(error, WORKBOOK_ERROR, 0,
                "the upload has no chapter's file: name one with --chapters");
    return NULL;
}

// The seed is recorded before anything is graded, and every later run takes it up.
static bool settle_rules(Classroom *classroom, const json_t *last, GError **error)
{
    const ClassOptions *options = &classroom->options;
    const Workspace *workspace = options->workspace;
    JobRules *rules = &classroom->rules;
    *rules = (JobRules){workspace,     options->course->policy, options->course->allowance,
                        options->seed, options->isolation,      classroom->secrets};
    const json_t *seed = json_object_get(last, "seed");
    if (!options->has_seed)
        rules->seed = (uint64_t)(seed ? json_integer_value(seed) : g_random_int_range(1, G_MAXINT));
    if (options->backend != BACKEND_AUTO)
        rules->policy.backend = options->backend;
    else if (options->student != NULL && g_strcmp0(store_text(last, "backend"), "gpu") == 0)
        rules->policy.backend = BACKEND_GPU;
    else if (rules->policy.backend == BACKEND_AUTO)
        rules->policy.backend = WORKBOOK_SIMULATOR ? BACKEND_SIM : BACKEND_GPU;

    g_autoptr(GString) names = g_string_new(NULL);
    json_t *fingerprints = json_object();
    for (guint i = 0; i < classroom->chapters->len; i++) {
        const Chapter *chapter = classroom->chapters->pdata[i];
        char *fingerprint = chapter_fingerprint(workspace, chapter);
        g_ptr_array_add(classroom->fingerprints, fingerprint);
        json_object_set_new(fingerprints, chapter->name, json_string(fingerprint));
        g_string_append_printf(names, "%s%s", i > 0 ? "," : "", chapter->name);
    }
    g_autofree char *course = course_to_text(options->course, classroom->chapters);
    g_autoptr(json_t) run =
        json_pack("{sI ss ss ss ss so ss sb}", "seed", (json_int_t)rules->seed, "backend",
                  job_backend_name(rules), "workbook", workspace->version, "cuda",
                  workspace->toolchain.cuda_version, "chapters", names->str, "fingerprints",
                  fingerprints, "course", course, "sandbox", rules->isolation != ISOLATION_NONE);
    g_autofree char *path = classroom_path(classroom, "run.json");
    return store_json(path, run, error);
}

static bool read_gradebook(Classroom *classroom, GError **error)
{
    const ClassOptions *options = &classroom->options;
    g_autofree char *given = g_canonicalize_filename(options->gradebook, NULL);
    g_autofree char *written = classroom_path(classroom, "gradebook.");
    if (g_str_has_prefix(given, written)) {
        g_set_error(error, WORKBOOK_ERROR, 0,
                    "%s is where the marks go: keep the export under another name",
                    options->gradebook);
        return false;
    }
    classroom->gradebook =
        gradebook_read(options->gradebook, classroom->chapters, options->columns, error);
    return classroom->gradebook != NULL &&
           gradebook_match(classroom->gradebook, classroom->roster, error);
}

Classroom *classroom_open(const ClassOptions *options, GError **error)
{
    g_autoptr(Classroom) classroom = g_new0(Classroom, 1);
    classroom->options = *options;
    classroom->out = g_canonicalize_filename(options->out, NULL);
    classroom->upload = g_canonicalize_filename(options->upload, NULL);
    classroom->secrets[0] = classroom->out;
    classroom->secrets[1] = classroom->upload;
    classroom->secrets[2] = options->gradebook;
    classroom->lock_fd = -1;
    classroom->fingerprints = g_ptr_array_new_with_free_func(g_free);
    classroom->warnings = g_ptr_array_new_with_free_func(g_free);
    if (!claim_folder(classroom, error))
        return NULL;
    g_autofree char *run_path = classroom_path(classroom, "run.json");
    g_autoptr(json_t) last = NULL;
    if (has_path(classroom, "run.json")) {
        last = store_load_json(run_path, error);
        if (last == NULL)
            return NULL;
    }
    if (!read_roster(classroom, error))
        return NULL;
    classroom->chapters = choose_chapters(classroom, last, error);
    if (classroom->chapters == NULL || (options->gradebook && !read_gradebook(classroom, error)))
        return NULL;
    g_autofree char *overrides = classroom_path(classroom, "overrides.csv");
    classroom->overrides = overrides_read(overrides, options->chapters, error);
    if (classroom->overrides == NULL ||
        !overrides_check(classroom->overrides, classroom->roster, error) ||
        !settle_rules(classroom, last, error))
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
    g_clear_pointer(&classroom->chapters, g_ptr_array_unref);
    g_clear_pointer(&classroom->roster, g_ptr_array_unref);
    g_clear_pointer(&classroom->overrides, g_ptr_array_unref);
    g_ptr_array_unref(classroom->fingerprints);
    g_ptr_array_unref(classroom->warnings);
    gradebook_destroy(classroom->gradebook);
    g_free(classroom);
}

static bool needs_grading(const Classroom *classroom, const Student *student, const char *job)
{
    const char *chosen = classroom->options.student;
    g_autoptr(Result) result = job_load_result(job);
    if (result == NULL)
        return true;
    return chosen != NULL ? g_str_equal(student->id, chosen) : result->verdict == VERDICT_ERROR;
}

// `known` maps each job's folder to whether it is listed already.
static bool list_job(const Classroom *classroom, const Student *student, guint index,
                     GHashTable *known, GPtrArray *jobs, GError **error)
{
    g_auto(Outcome) outcome = outcome_plan(classroom, student, index);
    if (outcome.job == NULL || g_hash_table_lookup(known, outcome.job) != NULL)
        return true;
    const bool is_needed = needs_grading(classroom, student, outcome.job);
    g_hash_table_insert(known, g_strdup(outcome.job), GINT_TO_POINTER(is_needed));
    if (!is_needed)
        return true;
    g_autofree char *result = job_result_path(outcome.job);
    g_remove(result);
    jobs_add(jobs, outcome.job, outcome.chapter);
    return outcome_copy_files(classroom, &outcome, outcome.job, error);
}

bool classroom_grade(Classroom *classroom, GError **error)
{
    const ClassOptions *options = &classroom->options;
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) jobs = jobs_create();
    for (guint i = 0; i < classroom->roster->len; i++)
        for (guint index = 0; index < classroom->chapters->len; index++)
            if (!list_job(classroom, classroom->roster->pdata[i], index, known, jobs, error))
                return false;
    classroom->distinct = g_hash_table_size(known);
    classroom->graded = jobs->len;
    if (!options->uses_slurm)
        return pool_run(&classroom->rules, jobs,
                        options->at_once > 0 ? options->at_once : g_get_num_processors(), error);
    g_autofree char *folder = classroom_path(classroom, "work/slurm");
    g_autofree char *course = course_to_text(options->course, classroom->chapters);
    const SlurmRequest request = {folder, course, options->at_once, options->slurm_options};
    return slurm_run(&classroom->rules, jobs, &request, error);
}
