// Walks down from a process through /proc, and adds up what it finds.
#include "base/family.h"

#include <glib.h>
#include <string.h>
#include <unistd.h>

// Empty where there is no such file: a process may end at any time.
static char *read_entry(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

static int64_t number_in(const char *text)
{
    return g_ascii_strtoll(text, NULL, 10);
}

bool task_read(const char *folder, Task *task)
{
    // The fields of `stat`, counted from the one after the command's name.
    enum { STATE, PARENT, FIRST_TIME = 11, LAST_TIME = 14, RESIDENT_PAGES = 21, FIELDS };
    g_autofree char *text = read_entry(folder, "stat");
    const char *name_end = strrchr(text, ')');
    g_auto(GStrv) fields = g_strsplit(name_end != NULL ? name_end + 2 : "", " ", FIELDS + 1);
    if (g_strv_length(fields) <= FIELDS)
        return false;
    int64_t ticks = 0;
    for (size_t field = FIRST_TIME; field <= LAST_TIME; field++)
        ticks += number_in(fields[field]);
    *task = (Task){
        .id = (pid_t)number_in(text),
        .parent = (pid_t)number_in(fields[PARENT]),
        .is_asleep = strchr("SZX", *fields[STATE]) != NULL,
        .cpu_us = ticks * G_USEC_PER_SEC / sysconf(_SC_CLK_TCK),
        .resident_bytes = (uint64_t)(number_in(fields[RESIDENT_PAGES]) * sysconf(_SC_PAGESIZE)),
    };
    return true;
}

static uint64_t labelled_number(const char *folder, const char *name, const char *label)
{
    g_autofree char *text = read_entry(folder, name);
    const char *line = strstr(text, label);
    return line != NULL ? (uint64_t)number_in(line + strlen(label)) : 0;
}

// Each thread has a state and children of its own.
static void add_threads(const char *process, FamilyUsage *usage, GArray *members)
{
    g_autofree char *parent = g_build_filename(process, "task", NULL);
    g_autoptr(GDir) threads = g_dir_open(parent, 0, NULL);
    for (const char *name; threads != NULL && (name = g_dir_read_name(threads)) != NULL;) {
        g_autofree char *folder = g_build_filename(parent, name, NULL);
        Task thread;
        if (task_read(folder, &thread))
            usage->is_asleep &= thread.is_asleep;
        g_autofree char *list = read_entry(folder, "children");
        g_auto(GStrv) children = g_strsplit(g_strstrip(list), " ", -1);
        for (char **child = children; *child != NULL; child++)
            g_array_append_vals(members, &(pid_t){(pid_t)number_in(*child)}, 1);
    }
}

FamilyUsage family_usage(pid_t head)
{
    enum { MOST_MEMBERS = 1024 }; // so that a look at a fork bomb ends
    FamilyUsage usage = {.is_asleep = true};
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof head);
    g_array_append_val(members, head);
    for (guint i = 0; i < MIN(members->len, MOST_MEMBERS); i++) {
        g_autofree char *folder = g_strdup_printf("/proc/%d", g_array_index(members, pid_t, i));
        Task task;
        if (!task_read(folder, &task))
            continue;
        usage.cpu_us += task.cpu_us;
        usage.resident_bytes += task.resident_bytes;
        usage.allocated_bytes += labelled_number(folder, "status", "\nVmData:") * 1024;
        usage.written_bytes += labelled_number(folder, "io", "\nwrite_bytes:");
        add_threads(folder, &usage, members);
    }
    return usage;
}
