// Reads this process's resource limits, and the room on its disk.
#include "base/machine.h"

#include <glib.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/statvfs.h>

bool machine_disk_is_full(const char *folder)
{
    // A compiler that fills a disk frees its temporary files as it gives up.
    enum { LEAST_BYTES = 16 << 20, LEAST_FILES = 64 };
    struct statvfs disk;
    return statvfs(folder, &disk) == 0 &&
           ((disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < LEAST_BYTES) ||
            (disk.f_files > 0 && disk.f_favail < LEAST_FILES));
}

char *machine_shortage(Caps caps, const char *folder)
{
    enum { KB = 10, MB = 20, LEAST_DESCRIPTORS = 64 };
    const uint64_t memory = (uint64_t)caps.memory_megabytes << MB;
    const struct {
        unsigned resource;
        unsigned shift;
        uint64_t least;
        const char *subject;
        const char *ending;
    } needs[] = {
        {RLIMIT_AS, MB, memory, "memory is", " MB (ulimit -v)"},
        {RLIMIT_DATA, MB, memory, "memory is", " MB (ulimit -d)"},
        {RLIMIT_STACK, KB, HOST_STACK_BYTES, "the stack is", " KB (ulimit -s)"},
        {RLIMIT_FSIZE, KB, (uint64_t)caps.disk_megabytes << MB, "a file is", " KB (ulimit -f)"},
        {RLIMIT_NOFILE, 0, LEAST_DESCRIPTORS, "open files are", " (ulimit -n)"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(needs); i++) {
        struct rlimit limit;
        if (getrlimit(needs[i].resource, &limit) == 0 && limit.rlim_cur < needs[i].least)
            return g_strdup_printf("%s limited to %" G_GUINT64_FORMAT "%s", needs[i].subject,
                                   (uint64_t)limit.rlim_cur >> needs[i].shift, needs[i].ending);
    }
    return machine_disk_is_full(folder) ? g_strdup_printf("the disk that holds %s is full", folder)
                                        : NULL;
}

bool machine_sends_signal(int number)
{
    return number == SIGKILL || number == SIGTERM || number == SIGHUP || number == SIGINT ||
           number == SIGXCPU;
}

void limit_set(unsigned resource, uint64_t most)
{
    struct rlimit limit = {0};
    getrlimit(resource, &limit);
    most = MIN(most, limit.rlim_cur);
    setrlimit(resource, &(struct rlimit){most, most});
}
