// Forks a worker for each job, watches what it uses, and publishes its result.
#include "class/jobs/pool.h"

#include "base/patience.h"
#include "base/store.h"
#include "class/jobs/meter.h"
#include "class/jobs/usage.h"
#include "grade/grade.h"
#include "report/json.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WATCH_MS = 200 };

typedef struct {
    pid_t id; // 0 while idle
    const Job *job;
    Scratch *scratch;
    Patience patience;
    char *excess; // the limit for which it was stopped
} Worker;

typedef struct {
    const JobRules *rules;
    Confinement *confinement;
    Worker *workers;
    unsigned size;
    guint done;
    gint64 next_watch;
} Pool;

// The pool renames it once the worker has ended well. So a kill that reaches a compiler just
// before it reaches the grader never leaves a verdict behind.
static char *draft_path(const Job *job, pid_t worker)
{
    return g_strdup_printf("%s/draft-%ld.json", job->folder, (long)worker);
}

static bool work(const Pool *pool, const Worker *worker)
{
    const Exercise *exercise = worker->job->exercise;
    g_setenv("TMPDIR", worker->scratch->path, TRUE);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (char **file = exercise->files; *file != NULL; file++)
        g_ptr_array_add(paths, g_build_filename(worker->job->folder, *file, NULL));
    g_autoptr(GPtrArray) headers = job_load_headers(worker->job->folder);
    if (headers == NULL)
        return false;
    const Sandbox sandbox = confinement_sandbox(pool->confinement, worker->scratch);
    const GradeRequest request = {.workspace = pool->rules->workspace,
                                  .exercise = exercise,
                                  .paths = (const char *const *)paths->pdata,
                                  .headers = headers,
                                  .policy = pool->rules->policy,
                                  .has_seed = true,
                                  .seed = worker->job->seed,
                                  .sandbox = &sandbox};
    g_autoptr(Result) result = grade(&request);
    g_autofree char *draft = draft_path(worker->job, getpid());
    return result_save(result, draft, NULL);
}

static bool start(Pool *pool, Worker *worker, const Job *job, GError **error)
{
    *worker = (Worker){.job = job, .scratch = confinement_scratch(pool->confinement, error)};
    if (worker->scratch == NULL)
        return false;
    const pid_t parent = getpid();
    fflush(NULL);
    const pid_t id = fork();
    if (id == 0) {
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, NULL);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        prctl(PR_SET_CHILD_SUBREAPER, 1); // orphans stay in its family, and are counted
        _exit(getppid() == parent && work(pool, worker) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    if (id < 0) {
        store_fail("start", "a worker", error);
        scratch_destroy(worker->scratch);
        return false;
    }
    worker->id = id;
    // On a GPU a worker may have to wait for each of the others to finish with the card.
    const gint64 turns = pool->rules->policy.backend == BACKEND_GPU ? pool->size : 1;
    worker->patience.process = id;
    patience_renew(&worker->patience, turns * pool->rules->allowance.seconds * 1000);
    return true;
}

static bool publish_result(const Pool *pool, const Worker *worker, int status, GError **error)
{
    g_autofree char *draft = draft_path(worker->job, worker->id);
    g_autofree char *path = job_result_path(worker->job->folder);
    if (worker->excess == NULL && WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SUCCESS)
        return g_rename(draft, path) == 0 || store_fail("write", path, error);
    g_remove(draft);
    g_autofree char *reason = NULL;
    if (worker->patience.excess == EXCESS_STARVED)
        reason = g_strdup("this machine was too busy to grade it");
    else if (worker->excess != NULL)
        reason = g_strdup_printf("grading was stopped at the limit of %s", worker->excess);
    else if (WIFSIGNALED(status))
        reason = g_strdup_printf("the grader died: %s", g_strsignal(WTERMSIG(status)));
    else
        reason = g_strdup_printf("the grader ended with status %d", WEXITSTATUS(status));
    return job_give_up(pool->rules, worker->job, reason, error);
}

static void release(Worker *worker)
{
    scratch_destroy(worker->scratch);
    g_free(worker->excess);
    *worker = (Worker){0};
}

static bool reap(Pool *pool, Worker *worker, GError **error)
{
    int status = 0;
    if (worker->id == 0 || waitpid(worker->id, &status, WNOHANG) != worker->id)
        return true;
    const bool published = publish_result(pool, worker, status, error);
    release(worker);
    pool->done++;
    return published;
}

static void watch(Pool *pool)
{
    const gint64 now = g_get_monotonic_time();
    if (now < pool->next_watch)
        return;
    pool->next_watch = now + WATCH_MS * G_TIME_SPAN_MILLISECOND;
    const Allowance allowance = pool->rules->allowance;
    g_autoptr(GArray) census = census_take();
    for (Worker *worker = pool->workers; worker < pool->workers + pool->size; worker++) {
        if (worker->id == 0 || worker->excess != NULL)
            continue;
        worker->excess = !patience_lasts(&worker->patience)
                             ? g_strdup_printf("%u seconds", allowance.seconds)
                             : census_excess(census, worker->id, worker->scratch->path, allowance);
        if (worker->excess != NULL)
            census_kill_family(census, worker->id);
    }
}

static bool run_jobs(Pool *pool, const GPtrArray *jobs, const sigset_t *child_ended, GError **error)
{
    Meter meter = meter_start(jobs->len);
    for (guint started = 0;;) {
        for (Worker *worker = pool->workers; worker < pool->workers + pool->size; worker++) {
            if (!reap(pool, worker, error))
                return false;
            if (worker->id != 0 || started == jobs->len)
                continue;
            if (!start(pool, worker, jobs->pdata[started++], error))
                return false;
        }
        meter_show(&meter, pool->done);
        if (pool->done == jobs->len)
            return true;
        sigtimedwait(child_ended, NULL, &(struct timespec){.tv_nsec = WATCH_MS * 1000000L});
        watch(pool);
    }
}

bool pool_run(const JobRules *rules, const GPtrArray *jobs, unsigned at_once, GError **error)
{
    if (jobs->len == 0)
        return true;
    g_autoptr(Confinement) confinement =
        confinement_create(rules->workspace, rules->isolation, rules->allowance, rules->secrets);
    g_autoptr(GError) refusal = NULL;
    if (rules->isolation != ISOLATION_NONE && !confinement_probe(confinement, &refusal)) {
        g_set_error(error, WORKBOOK_ERROR, POOL_NO_SANDBOX, "the sandbox cannot start: %s",
                    refusal->message);
        return false;
    }
    const unsigned size = MIN(at_once, jobs->len);
    g_autofree Worker *workers = g_new0(Worker, size);
    Pool pool = {.rules = rules, .confinement = confinement, .workers = workers, .size = size};
    sigset_t child_ended;
    sigset_t before;
    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child_ended, &before);
    const bool finished = run_jobs(&pool, jobs, &child_ended, error);
    sigprocmask(SIG_SETMASK, &before, NULL);
    for (Worker *worker = workers; worker < workers + size; worker++) {
        if (worker->id != 0) {
            kill(worker->id, SIGKILL);
            waitpid(worker->id, NULL, 0);
            release(worker);
        }
    }
    return finished;
}
