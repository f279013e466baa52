// Reads /proc/meminfo, and the files of this process's control groups.
#include "base/memory.h"

#include <glib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define UNKNOWN UINT64_MAX

// What follows `key`, which may begin with a newline to match only at a line's start. A missing
// file is empty. The caller frees it.
static char *text_after(const char *folder, const char *name, const char *key)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    g_autofree char *lines = g_strconcat("\n", text, NULL);
    const char *found = strstr(lines, key);
    return found != NULL ? g_strndup(found + strlen(key), strcspn(found + strlen(key), "\n"))
                         : NULL;
}

static uint64_t number_after(const char *folder, const char *name, const char *key,
                             uint64_t otherwise)
{
    g_autofree char *text = text_after(folder, name, key);
    char *end = text;
    const uint64_t number = text != NULL ? g_ascii_strtoull(text, &end, 10) : 0;
    return end != text ? number : otherwise;
}

// The folders of this process's memory group and of those above it, nearest first. A container may
// be told its group's whole path and yet have that group mounted as the top, so some do not exist.
static GPtrArray *memory_groups(const char *root)
{
    g_autofree char *version_1 = text_after(root, "proc/self/cgroup", ":memory:");
    g_autofree char *version_2 = text_after(root, "proc/self/cgroup", "\n0::");
    char *group = version_1 != NULL ? version_1 : version_2;
    g_autofree char *top =
        g_build_filename(root, version_1 != NULL ? "sys/fs/cgroup/memory" : "sys/fs/cgroup", NULL);
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    for (; group != NULL && *group == '/'; *strrchr(group, '/') = '\0')
        g_ptr_array_add(folders, g_build_filename(top, group, NULL));
    g_ptr_array_add(folders, g_steal_pointer(&top));
    return folders;
}

// Each version of control groups has its own names, and a folder holds only one version's.
static uint64_t group_limit(const char *folder)
{
    const uint64_t own = number_after(folder, "memory.limit_in_bytes", "\n", UNKNOWN);
    const uint64_t version_1 =
        number_after(folder, "memory.stat", "\nhierarchical_memory_limit ", own);
    return number_after(folder, "memory.max", "\n", version_1);
}

// Cached files do not count, since Linux drops them first.
static uint64_t group_usage(const char *folder)
{
    const uint64_t version_1 = number_after(folder, "memory.stat", "\ntotal_rss ", UNKNOWN);
    return version_1 != UNKNOWN
               ? version_1 + number_after(folder, "memory.stat", "\ntotal_shmem ", 0)
               : number_after(folder, "memory.stat", "\nanon ", 0) +
                     number_after(folder, "memory.stat", "\nshmem ", 0);
}

uint64_t memory_total_bytes(const char *root)
{
    uint64_t least = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    g_autoptr(GPtrArray) groups = memory_groups(root);
    for (guint i = 0; i < groups->len; i++) {
        const uint64_t limit = group_limit(groups->pdata[i]);
        least = MIN(least, limit);
    }
    return least;
}

uint64_t memory_free_bytes(const char *root)
{
    const uint64_t kilobytes = number_after(root, "proc/meminfo", "\nMemAvailable:", UNKNOWN);
    uint64_t least = kilobytes == UNKNOWN ? UNKNOWN : kilobytes << 10;
    g_autoptr(GPtrArray) groups = memory_groups(root);
    for (guint i = 0; i < groups->len; i++) {
        const uint64_t limit = group_limit(groups->pdata[i]);
        const uint64_t used = limit != UNKNOWN ? group_usage(groups->pdata[i]) : 0;
        least = MIN(least, limit - MIN(limit, used));
    }
    const uint64_t swap = number_after(root, "proc/meminfo", "\nSwapFree:", 0) << 10;
    return least + MIN(swap, UNKNOWN - least);
}

uint64_t memory_kill_count(const char *root)
{
    g_autoptr(GPtrArray) groups = memory_groups(root);
    uint64_t count = UNKNOWN;
    for (guint i = 0; i < groups->len && count == UNKNOWN; i++) {
        count = number_after(groups->pdata[i], "memory.oom_control", "\noom_kill ", count);
        count = number_after(groups->pdata[i], "memory.events", "\noom_kill ", count);
    }
    return count;
}

const char *memory_system_root(void)
{
    const char *root = g_getenv("WORKBOOK_SYSTEM_ROOT");
    return root != NULL ? root : "/";
}

uint32_t memory_graders_at_once(void)
{
    const uint64_t bytes_each = UINT64_C(2) << 30;
    const uint64_t fitting = memory_total_bytes(memory_system_root()) / bytes_each;
    return (uint32_t)CLAMP(fitting, 1, g_get_num_processors());
}

uint64_t memory_address_bytes(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) == 0 ? limit.rlim_cur : UINT64_MAX;
}

uint64_t memory_usable_bytes(void)
{
    const uint64_t margin = UINT64_C(256) << 20;
    uint64_t bytes =
        MIN(memory_free_bytes(memory_system_root()), memory_total_bytes(memory_system_root()));
    // Addresses go faster than pages: threads and untouched arrays take them too.
    struct rlimit data = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_DATA, &data);
    const uint64_t addresses = memory_address_bytes();
    bytes = MIN(bytes, MIN(addresses, data.rlim_cur) / 3);
    return bytes - MIN(bytes, margin);
}
