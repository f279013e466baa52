// Looks at a process ten times a second, and charges it for what it has used since the last look.
#include "base/patience.h"

#include "base/family.h"

#include <fts.h>
#include <glib.h>
#include <sys/stat.h>
#include <time.h>

enum {
    LOOK_EVERY_US = 100 * 1000,
    // A longer gap between two looks means that the waiter was paused.
    LONGEST_GAP_US = 5 * LOOK_EVERY_US,
    // With less than this share of a core, a wait would be longer than it is worth.
    MOST_WALL_FOR_CPU = 30,
};

Clocks clocks_now(void)
{
    struct timespec cpu = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &cpu);
    return (Clocks){g_get_monotonic_time(), cpu.tv_sec * G_USEC_PER_SEC + cpu.tv_nsec / 1000};
}

void patience_renew(Patience *patience, int64_t milliseconds)
{
    if (patience->excess == EXCESS_NONE && milliseconds == 0)
        patience->excess = EXCESS_TIME;
    patience->has_limit = milliseconds >= 0;
    patience->left_us = milliseconds * 1000;
    patience->wall_left_us = patience->left_us * MOST_WALL_FOR_CPU;
    patience->charged_to = clocks_now();
}

void patience_excuse(Patience *patience, Clocks start)
{
    if (patience == NULL)
        return;
    const Clocks now = clocks_now();
    patience->charged_to.wall_us += now.wall_us - start.wall_us;
    patience->charged_to.cpu_us += now.cpu_us - start.cpu_us;
}

// Stops counting once past `most`.
static uint64_t bytes_in(const char *folder, uint64_t most)
{
    enum { LEAST_BYTES = 16 * 1024 }; // so that empty files count too
    FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    if (walk == NULL)
        return 0;
    uint64_t bytes = 0;
    for (const FTSENT *entry; bytes <= most && (entry = fts_read(walk)) != NULL;)
        bytes +=
            (uint64_t)MAX(entry->fts_info == FTS_F ? entry->fts_statp->st_size : 0, LEAST_BYTES);
    fts_close(walk);
    return bytes;
}

static Excess excess_of(const Patience *patience, const FamilyUsage *usage)
{
    const uint64_t memory = (uint64_t)patience->caps.memory_megabytes << 20;
    const uint64_t disk = (uint64_t)patience->caps.disk_megabytes << 20;
    if (memory != 0 && usage->resident_bytes > memory)
        return EXCESS_MEMORY;
    if (disk != 0 && (usage->written_bytes > disk ||
                      (patience->folder != NULL && bytes_in(patience->folder, disk) > disk)))
        return EXCESS_DISK;
    if (patience->has_limit && patience->left_us <= 0)
        return EXCESS_TIME;
    return patience->has_limit && patience->wall_left_us <= 0 ? EXCESS_STARVED : EXCESS_NONE;
}

static void look(Patience *patience, struct pollfd *fds, size_t count)
{
    const FamilyUsage usage = family_usage(patience->process);
    // One that sleeps while its words go unread is waiting for the waiter.
    const bool is_idle = usage.is_asleep && poll(fds, count, 0) == 0;
    const Clocks now = clocks_now();
    const int64_t wall_us = now.wall_us - patience->charged_to.wall_us;
    const int64_t awake_us = MIN(wall_us, LONGEST_GAP_US);
    const int64_t cpu_us =
        MAX(usage.cpu_us - patience->family_cpu_us, 0) + (now.cpu_us - patience->charged_to.cpu_us);
    patience->left_us -= MAX(MIN(cpu_us, wall_us), is_idle ? awake_us : 0);
    patience->wall_left_us -= awake_us;
    patience->family_cpu_us = MAX(patience->family_cpu_us, usage.cpu_us);
    patience->charged_to = now;
    patience->excess = excess_of(patience, &usage);
    patience->next_look_us = g_get_monotonic_time() + LOOK_EVERY_US;
}

int patience_poll(Patience *patience, struct pollfd *fds, size_t count, int most_ms)
{
    if (patience != NULL) {
        if (patience->excess == EXCESS_NONE && g_get_monotonic_time() >= patience->next_look_us)
            look(patience, fds, count);
        if (patience->excess != EXCESS_NONE)
            return -1;
        const int64_t until_look_ms = (patience->next_look_us - g_get_monotonic_time()) / 1000 + 1;
        most_ms = (int)CLAMP(until_look_ms, 0, most_ms);
    }
    const int ready = poll(fds, count, most_ms);
    return MAX(ready, 0);
}

bool patience_lasts(Patience *patience)
{
    return patience_poll(patience, NULL, 0, 0) >= 0;
}
