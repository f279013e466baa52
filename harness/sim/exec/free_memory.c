// Reads /proc/meminfo, and the limits that a container or a batch job sets by control groups.
#include "sim/exec/free_memory.h"

#include <glib.h>
#include <string.h>

// The files of one version of control groups. Cached files do not count as used.
typedef struct {
    const char *label; // what comes before the group's path in /proc/self/cgroup
    const char *mount;
    const char *limit;
    const char *private_key; // in memory.stat, as is the next
    const char *shared_key;
} Hierarchy;

static const Hierarchy hierarchies[] = {
    {"\n0::", "sys/fs/cgroup", "memory.max", "\nanon ", "\nshmem "},
    {":memory:", "sys/fs/cgroup/memory", "memory.limit_in_bytes", "\ntotal_rss ", "\ntotal_shmem "},
};

// With a newline before it, so that every line follows one. A missing file is empty.
static char *read_lines(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    return g_strconcat("\n", text, NULL);
}

static uint64_t number_after(const char *text, const char *key, uint64_t otherwise)
{
    const char *found = strstr(text, key);
    char *end = NULL;
    const uint64_t number = found ? g_ascii_strtoull(found + strlen(key), &end, 10) : 0;
    return found && end != found + strlen(key) ? number : otherwise;
}

static uint64_t left_in_group(const Hierarchy *hierarchy, const char *folder)
{
    g_autofree char *limit_text = read_lines(folder, hierarchy->limit);
    const uint64_t limit = number_after(limit_text, "\n", UINT64_MAX);
    if (limit == UINT64_MAX)
        return limit;
    g_autofree char *usage = read_lines(folder, "memory.stat");
    const uint64_t used = number_after(usage, hierarchy->private_key, 0) +
                          number_after(usage, hierarchy->shared_key, 0);
    return limit - MIN(limit, used);
}

// The limit may be on any group above this process's own.
static uint64_t left_in_groups(const Hierarchy *hierarchy, const char *root, const char *groups)
{
    const char *line = strstr(groups, hierarchy->label);
    if (!line)
        return UINT64_MAX;
    line += strlen(hierarchy->label);
    g_autofree char *path = g_strndup(line, strcspn(line, "\n"));
    uint64_t least = UINT64_MAX;
    for (char *end = path + strlen(path); end; end = strrchr(path, '/')) {
        *end = '\0';
        g_autofree char *folder = g_build_filename(root, hierarchy->mount, path, NULL);
        const uint64_t left = left_in_group(hierarchy, folder);
        least = MIN(least, left);
    }
    return least;
}

uint64_t free_memory_bytes(const char *root)
{
    g_autofree char *machine = read_lines(root, "proc/meminfo");
    g_autofree char *groups = read_lines(root, "proc/self/cgroup");
    const uint64_t available = number_after(machine, "\nMemAvailable:", UINT64_MAX);
    uint64_t least = available == UINT64_MAX ? available : available << 10;
    for (size_t i = 0; i < G_N_ELEMENTS(hierarchies); i++) {
        const uint64_t left = left_in_groups(&hierarchies[i], root, groups);
        least = MIN(least, left);
    }
    const uint64_t swap = number_after(machine, "\nSwapFree:", 0) << 10;
    return least + MIN(swap, UINT64_MAX - least);
}
