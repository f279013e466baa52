// Notices saves by looking at the files, by name, again and again. inotify would be cheaper, but it
// says nothing on WSL's Windows drives, in many shared folders or over a network, and a watch on a
// file is lost when an editor saves by renaming. A few dozen calls of stat cost next to nothing.
#include "cli/saves.h"

#include "course/includes.h"

#include <sys/stat.h>

// Some file systems keep times to a second or two, so the contents count as well. They are read
// while a file's time is this recent, or in the future.
enum { COARSE_CLOCK_SECONDS = 5, LONGEST_ABSENCE_MS = 2000 };

typedef struct {
    uint64_t times; // a hash of the files' identities, sizes and times
    guint contents;
    bool is_missing;
} Look;

typedef struct {
    const Exercise *exercise;
    GPtrArray *paths; // its files, and then wherever a header of theirs is or could appear
    Look look;
    bool has_changed;     // since it was last reported
    unsigned still_looks; // since the latest change
} Watched;

struct Saves {
    const Workspace *workspace;
    Watched *watched; // one for each exercise
    guint count;
};

// Also renews the paths, since an edit may have added an #include.
static guint hash_contents(const Workspace *workspace, Watched *watched)
{
    g_ptr_array_set_size(watched->paths, 0);
    g_autoptr(GPtrArray) sources =
        includes_read_work(workspace, watched->exercise, watched->paths, NULL);
    guint hash = 0;
    for (guint i = 0; i < sources->len; i++)
        hash = hash * 31 + g_str_hash(((const Source *)sources->pdata[i])->text);
    return hash;
}

static Look look_at_times(const Watched *watched, bool *is_recent)
{
    Look look = {0};
    for (guint i = 0; i < watched->paths->len; i++) {
        struct stat status;
        if (stat(watched->paths->pdata[i], &status) != 0 || !S_ISREG(status.st_mode)) {
            look.is_missing |= i < g_strv_length(watched->exercise->files);
            continue;
        }
        const int64_t marks[] = {(int64_t)status.st_ino, status.st_size, status.st_mtim.tv_sec,
                                 status.st_mtim.tv_nsec, status.st_ctim.tv_sec};
        for (size_t k = 0; k < G_N_ELEMENTS(marks); k++)
            look.times = look.times * 1000003 + (uint64_t)marks[k];
        *is_recent |= status.st_ctime + COARSE_CLOCK_SECONDS > g_get_real_time() / G_USEC_PER_SEC;
    }
    return look;
}

static Look look_at(const Workspace *workspace, Watched *watched)
{
    bool is_recent = watched->paths->len == 0;
    Look look = look_at_times(watched, &is_recent);
    if (!is_recent && look.times == watched->look.times)
        return watched->look;
    const guint contents = hash_contents(workspace, watched);
    look = look_at_times(watched, &is_recent);
    look.contents = contents;
    return look;
}

Saves *saves_create(const Workspace *workspace, const GPtrArray *exercises)
{
    Saves *saves = g_new(Saves, 1);
    *saves = (Saves){workspace, g_new0(Watched, exercises->len), exercises->len};
    for (guint i = 0; i < exercises->len; i++) {
        Watched *watched = &saves->watched[i];
        watched->exercise = exercises->pdata[i];
        watched->paths = g_ptr_array_new_with_free_func(g_free);
        watched->look = look_at(workspace, watched);
    }
    return saves;
}

void saves_destroy(Saves *saves)
{
    if (!saves)
        return;
    for (guint i = 0; i < saves->count; i++)
        g_ptr_array_unref(saves->watched[i].paths);
    g_free(saves->watched);
    g_free(saves);
}

// A save may take several steps, and between them the file may be half written or gone.
static bool was_saved(const Workspace *workspace, Watched *watched)
{
    const Look look = look_at(workspace, watched);
    const bool differs =
        look.times != watched->look.times || look.contents != watched->look.contents;
    watched->look = look;
    watched->has_changed |= differs;
    watched->still_looks = differs ? 0 : watched->still_looks + 1;
    if (!watched->has_changed ||
        watched->still_looks < (look.is_missing ? LONGEST_ABSENCE_MS / SAVES_PERIOD_MS : 1))
        return false;
    watched->has_changed = false;
    return true;
}

const Exercise *saves_poll(Saves *saves, const Exercise *favourite)
{
    const Exercise *saved = NULL;
    for (guint i = 0; i < saves->count; i++) {
        const Exercise *exercise = saves->watched[i].exercise;
        if (was_saved(saves->workspace, &saves->watched[i]) && (!saved || exercise == favourite))
            saved = exercise;
    }
    return saved;
}
