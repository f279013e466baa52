// Notices saves by looking at the files, by name, again and again. inotify would be cheaper, but it
// says nothing on WSL's Windows drives, in many shared folders or over a network, and a watch on a
// file is lost when an editor saves by renaming. A dozen calls of stat cost next to nothing.
#include "cli/saves.h"

#include "grade/grade.h"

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
    Look look;
    bool has_changed;     // since it was last reported
    unsigned still_looks; // since the latest change
} Watched;

struct Saves {
    const GPtrArray *chapters;
    Watched *watched; // one for each
};

static guint hash_contents(const Chapter *chapter)
{
    guint hash = 0;
    for (size_t i = 0; chapter->files[i]; i++) {
        g_autofree char *path = chapter_student_path(chapter, i);
        g_autofree char *text = source_read(path, NULL);
        hash = hash * 31 + (text ? g_str_hash(text) : 0);
    }
    return hash;
}

static Look look_at(const Chapter *chapter, const Look *before)
{
    Look look = {0};
    bool is_recent = false;
    for (size_t i = 0; chapter->files[i]; i++) {
        g_autofree char *path = chapter_student_path(chapter, i);
        struct stat status;
        if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
            look.is_missing = true;
            continue;
        }
        const int64_t marks[] = {(int64_t)status.st_ino, status.st_size, status.st_mtim.tv_sec,
                                 status.st_mtim.tv_nsec, status.st_ctim.tv_sec};
        for (size_t k = 0; k < G_N_ELEMENTS(marks); k++)
            look.times = look.times * 1000003 + (uint64_t)marks[k];
        is_recent |= status.st_ctime + COARSE_CLOCK_SECONDS > g_get_real_time() / G_USEC_PER_SEC;
    }
    const bool may_differ = !before || is_recent || look.times != before->times;
    look.contents = may_differ ? hash_contents(chapter) : before->contents;
    return look;
}

Saves *saves_create(const GPtrArray *chapters)
{
    Saves *saves = g_new(Saves, 1);
    *saves = (Saves){chapters, g_new0(Watched, chapters->len)};
    for (guint i = 0; i < chapters->len; i++)
        saves->watched[i].look = look_at(chapters->pdata[i], NULL);
    return saves;
}

void saves_destroy(Saves *saves)
{
    if (saves)
        g_free(saves->watched);
    g_free(saves);
}

// A save may take several steps, and between them the file may be half written or gone.
static bool was_saved(Watched *watched, const Chapter *chapter)
{
    const Look look = look_at(chapter, &watched->look);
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

const Chapter *saves_poll(Saves *saves, const Chapter *favourite)
{
    const Chapter *saved = NULL;
    for (guint i = 0; i < saves->chapters->len; i++) {
        const Chapter *chapter = saves->chapters->pdata[i];
        if (was_saved(&saves->watched[i], chapter) && (!saved || chapter == favourite))
            saved = chapter;
    }
    return saved;
}
