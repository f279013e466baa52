// Reads the control groups' files, and keeps watch on a process for the container's sake.
#include "class/container.h"

#include "class/usage.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// What is kept for this process, and for whatever else runs in the container.
enum { RESERVED_MEGABYTES = 48, WATCH_MS = 100 };

// Tests imitate a container with WORKBOOK_SYSTEM_ROOT.
static char *system_path(const char *path)
{
    const char *root = g_getenv("WORKBOOK_SYSTEM_ROOT");
    return g_strconcat(root != NULL ? root : "", path, NULL);
}

// The first group of `pattern` in a file, or NULL.
static char *find_in_file(const char *folder, const char *name, const char *pattern)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) && g_regex_match(regex, text, 0, &match)
               ? g_match_info_fetch(match, 1)
               : NULL;
}

// The number after `key` at the start of a line, or `otherwise`.
static uint64_t read_number(const char *folder, const char *name, const char *key,
                            uint64_t otherwise)
{
    g_autofree char *pattern = g_strconcat("^", key, "([0-9]+)$", NULL);
    g_autofree char *digits = find_in_file(folder, name, pattern);
    return digits != NULL ? g_ascii_strtoull(digits, NULL, 10) : otherwise;
}

// The folders of this process's memory group and of those above it, nearest first. A container may
// be told its group's whole path and yet have that group mounted as the top, so some do not exist.
static GPtrArray *memory_groups(void)
{
    g_autofree char *process = system_path("/proc/self");
    g_autofree char *version_1 = find_in_file(process, "cgroup", "^\\d+:[^:]*memory[^:]*:(/.*)$");
    g_autofree char *group =
        version_1 != NULL ? g_strdup(version_1) : find_in_file(process, "cgroup", "^0::(/.*)$");
    g_autofree char *top =
        system_path(version_1 != NULL ? "/sys/fs/cgroup/memory" : "/sys/fs/cgroup");
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    for (; group != NULL && *group != '\0'; *strrchr(group, '/') = '\0')
        g_ptr_array_add(folders, g_build_filename(top, group, NULL));
    g_ptr_array_add(folders, g_steal_pointer(&top));
    return folders;
}

uint32_t container_megabytes(void)
{
    uint64_t bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    g_autoptr(GPtrArray) groups = memory_groups();
    for (guint i = 0; i < groups->len; i++) {
        const uint64_t version_2 = read_number(groups->pdata[i], "memory.max", "", bytes);
        const uint64_t version_1 =
            read_number(groups->pdata[i], "memory.stat", "hierarchical_memory_limit ", bytes);
        bytes = MIN(bytes, MIN(version_1, version_2));
    }
    return (uint32_t)(bytes >> 20);
}

// How many of this group's processes the kernel has killed for want of memory.
static uint64_t count_kills(void)
{
    static const char *const files[] = {"memory.events", "memory.oom_control"};
    g_autoptr(GPtrArray) groups = memory_groups();
    uint64_t count = UINT64_MAX;
    for (guint i = 0; i < groups->len && count == UINT64_MAX; i++)
        for (size_t k = 0; k < G_N_ELEMENTS(files); k++)
            count = read_number(groups->pdata[i], files[k], "oom_kill ", count);
    return count;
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
    const uint64_t kills = count_kills();
    const pid_t id = start(work, context, folder);
    if (id < 0)
        return g_strdup_printf("the grader could not start: %s", g_strerror(errno));
    int status = 0;
    g_autofree char *limit = watch(id, folder, seconds, &status);
    if (limit != NULL)
        return g_strdup_printf("it needed more than the %s that the autograder can give it", limit);
    // A program that was killed so reads as a crash, or as code that does not compile.
    if (count_kills() != kills)
        return g_strdup_printf("the autograder's %u MB of memory ran out", container_megabytes());
    if (WIFSIGNALED(status))
        return g_strdup_printf("the grader died: %s", g_strsignal(WTERMSIG(status)));
    return WEXITSTATUS(status) == EXIT_SUCCESS
               ? NULL
               : g_strdup_printf("the grader ended with status %d", WEXITSTATUS(status));
}
