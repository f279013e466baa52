// Forks a worker for each task, and gathers what it says.
#include "author/tasks.h"

#include "base/machine.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static char *remarks_path(const char *folder, pid_t worker)
{
    return g_strdup_printf("%s/remarks-%ld", folder, (long)worker);
}

static _Noreturn void work(const Task *task, const char *folder)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    GString *remarks = g_string_new(NULL);
    const bool clears_the_way = task->run(task, remarks);
    const char *path = remarks_path(folder, getpid());
    // Its last act, so that a worker that left no file did not finish.
    const bool is_told = g_file_set_contents_full(path, remarks->str, -1,
                                                  G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
    if (!is_told)
        raise(SIGKILL); // as the machine's other shortages end it
    _exit(clears_the_way ? EXIT_SUCCESS : EXIT_FAILURE);
}

static void start(Task *task, const char *folder)
{
    if (task->needs != NULL && task->needs->obstacle != NULL)
        task->obstacle = task->needs->obstacle;
    if (task->run != NULL && task->obstacle != NULL) {
        remark(task->remarks, REMARK_UNCHECKED, "%s, until %s is in order", task->name,
               task->obstacle->name);
    } else if (task->run != NULL) {
        fflush(NULL);
        task->worker = fork();
        if (task->worker == 0)
            work(task, folder);
        if (task->worker < 0) {
            remark(task->remarks, REMARK_UNJUDGED, "%s: %s", task->name, g_strerror(errno));
            task->obstacle = task;
        }
    }
    task->is_done = task->worker <= 0;
}

static void finish(Task *task, int status, const char *folder)
{
    g_autofree char *path = remarks_path(folder, task->worker);
    g_autofree char *said = NULL;
    const char *end = WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "it exited";
    if (g_file_get_contents(path, &said, NULL, NULL))
        g_string_append(task->remarks, said);
    else if (WIFSIGNALED(status) && machine_sends_signal(WTERMSIG(status)))
        remark(task->remarks, REMARK_UNJUDGED, "%s: the grader was stopped (%s)", task->name, end);
    else
        remark(task->remarks, REMARK_PROBLEM,
               "%s: the grader crashed on %s (%s), most likely in this file's code", task->place,
               task->name, end);
    unlink(path);
    task->obstacle = said != NULL && status == 0 ? NULL : task;
    task->is_done = true;
}

void tasks_run(const GPtrArray *tasks, unsigned jobs, const char *folder,
               void (*report)(const Task *task, void *context), void *context)
{
    Task **all = (Task **)tasks->pdata;
    unsigned running = 0;
    for (guint reported = 0; reported < tasks->len;) {
        for (guint i = reported; i < tasks->len && running < jobs; i++) {
            if (all[i]->is_done || all[i]->worker > 0 || (all[i]->needs && !all[i]->needs->is_done))
                continue;
            start(all[i], folder);
            running += !all[i]->is_done;
        }
        while (reported < tasks->len && all[reported]->is_done)
            report(all[reported++], context);
        int status = 0;
        const pid_t ended = running > 0 ? wait(&status) : -1;
        for (guint i = reported; ended > 0 && i < tasks->len; i++) {
            if (!all[i]->is_done && all[i]->worker == ended) {
                finish(all[i], status, folder);
                running--;
            }
        }
    }
}
