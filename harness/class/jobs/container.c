// Keeps watch on a process for the container's sake.
#include "class/jobs/container.h"

#include "base/memory.h"
#include "class/jobs/usage.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// What is kept for this process, and for whatever else runs in the container.
enum { RESERVED_MEGABYTES = 48, WATCH_MS = 100 };

uint32_t container_megabytes(void)
{
    return (uint32_t)(memory_total_bytes(memory_system_root()) >> 20);
}

// Memory can run out between two looks. The kernel then kills the largest of those that have
// volunteered so, and never the process that holds the results.
static void volunteer_to_be_killed(void)
{
    FILE *score = fopen("/proc/self/oom_score_adj", "we");
    if (score != NULL) {
        fputs("1000", score);
        fclose(score);
    }
}

static pid_t start(ContainedWork work, void *context, const char *folder)
{
    const pid_t parent = getpid();
    fflush(NULL);
    const pid_t id = fork();
    if (id != 0)
        return id;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_CHILD_SUBREAPER, 1); // orphans stay in its family, and are counted
    volunteer_to_be_killed();
    g_setenv("TMPDIR", folder, TRUE);
    _exit(getppid() == parent && work(context) ? EXIT_SUCCESS : EXIT_FAILURE);
}

// Waits for the end of `id`. Returns the limit at which it had to be stopped, or NULL.
static char *watch(pid_t id, const char *folder, uint32_t seconds, int *status)
{
    const gint64 deadline = g_get_monotonic_time() + (gint64)seconds * G_USEC_PER_SEC;
    const uint32_t megabytes = container_megabytes();
    const Allowance room = {.memory_megabytes = megabytes - MIN(megabytes, RESERVED_MEGABYTES),
                            .disk_megabytes = UINT32_MAX};
    char *limit = NULL;
    while (limit == NULL && waitpid(id, status, WNOHANG) == 0) {
        g_usleep(WATCH_MS * G_TIME_SPAN_MILLISECOND);
        g_autoptr(GArray) census = census_take();
        limit = g_get_monotonic_time() > deadline ? g_strdup_printf("%u seconds", seconds)
                                                  : census_excess(census, id, folder, room);
        if (limit != NULL) {
            census_kill_family(census, id);
            waitpid(id, status, 0);
        }
    }
    return limit;
}

char *container_run(ContainedWork work, void *context, const char *folder, uint32_t seconds)
{
    const uint64_t kills = memory_kill_count(memory_system_root());
    const pid_t id = start(work, context, folder);
    if (id < 0)
        return g_strdup_printf("the grader could not start: %s", g_strerror(errno));
    int status = 0;
    g_autofree char *limit = watch(id, folder, seconds, &status);
    if (limit != NULL)
        return g_strdup_printf("it needed more than the %s that the autograder can give it", limit);
    // A program that was killed so reads as a crash, or as code that does not compile.
    if (memory_kill_count(memory_system_root()) != kills)
        return g_strdup_printf("the autograder's %u MB of memory ran out", container_megabytes());
    if (WIFSIGNALED(status))
        return g_strdup_printf("the grader died: %s", g_strsignal(WTERMSIG(status)));
    return WEXITSTATUS(status) == EXIT_SUCCESS
               ? NULL
               : g_strdup_printf("the grader ended with status %d", WEXITSTATUS(status));
}
