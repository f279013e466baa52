// Adds up a submission's memory, processes and disk, which resource limits cap only one by one.
#include "class/jobs/usage.h"

#include "base/family.h"
#include "base/walk.h"
#include "class/jobs/sandbox.h"

#include <signal.h>

GArray *census_take(void)
{
    GArray *census = g_array_new(FALSE, FALSE, sizeof(Task));
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    for (const char *name; processes != NULL && (name = g_dir_read_name(processes)) != NULL;) {
        g_autofree char *folder = g_build_filename("/proc", name, NULL);
        Task task;
        if (g_ascii_isdigit(*name) && task_read(folder, &task))
            g_array_append_val(census, task);
    }
    return census;
}

static GArray *family_of(const GArray *census, pid_t worker)
{
    GArray *family = g_array_new(FALSE, FALSE, sizeof(Task));
    for (guint i = 0; i < census->len; i++)
        if (g_array_index(census, Task, i).id == worker)
            g_array_append_val(family, g_array_index(census, Task, i));
    for (guint member = 0; member < family->len && family->len < census->len; member++)
        for (guint i = 0; i < census->len; i++)
            if (g_array_index(census, Task, i).parent == g_array_index(family, Task, member).id)
                g_array_append_val(family, g_array_index(census, Task, i));
    return family;
}

typedef struct {
    uint64_t bytes;
    uint64_t most;
} Disk;

static WalkStep add_size(const Entry *entry, void *context)
{
    enum { LEAST_BYTES = 16 * 1024 }; // so that empty files count too
    Disk *disk = context;
    disk->bytes += MAX(entry->size, LEAST_BYTES);
    // A folder that cannot be looked into could hold anything.
    if (entry->kind == ENTRY_UNREADABLE && g_file_test(entry->disk_path, G_FILE_TEST_EXISTS))
        disk->bytes += disk->most;
    return disk->bytes > disk->most ? WALK_STOP : WALK_ON;
}

char *census_excess(const GArray *census, pid_t worker, const char *folder, Allowance allowance)
{
    g_autoptr(GArray) family = family_of(census, worker);
    uint64_t memory = 0;
    for (guint i = 0; i < family->len; i++)
        memory += g_array_index(family, Task, i).resident_bytes;
    if (memory >> 20 > allowance.memory_megabytes)
        return g_strdup_printf("%u MB of memory", allowance.memory_megabytes);
    // The kernel's limit is the real one, and a worker may have a few sandboxes at once.
    if (family->len > 4 * SANDBOX_MAX_PROCESSES)
        return g_strdup_printf("%d processes", SANDBOX_MAX_PROCESSES);
    Disk disk = {0, (uint64_t)allowance.disk_megabytes << 20};
    walk_folder(folder, add_size, &disk, NULL);
    return disk.bytes > disk.most ? g_strdup_printf("%u MB of disk", allowance.disk_megabytes)
                                  : NULL;
}

void census_kill_family(const GArray *census, pid_t worker)
{
    kill(worker, SIGKILL); // first, so that it cannot take the others' deaths for a verdict
    g_autoptr(GArray) family = family_of(census, worker);
    for (guint i = 1; i < family->len; i++)
        kill(g_array_index(family, Task, i).id, SIGKILL);
}
