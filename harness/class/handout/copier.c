// Knows the solutions by their hashes, and leftovers by their names.
#include "class/handout/copier.h"

#include "base/source.h"
#include "base/store.h"

struct Copier {
    GRegex *leftovers;
    GHashTable *solutions; // their hashes
};

static WalkStep add_hash(const Entry *entry, void *hashes)
{
    // A sample may be the stub itself, and a new exercise's list of them is a template's copy.
    if (strstr(entry->path, "/samples") != NULL)
        return WALK_SKIP_FOLDER;
    char *hash =
        entry->kind == ENTRY_FILE && entry->size > 0 ? source_hash(entry->disk_path) : NULL;
    if (hash != NULL)
        g_hash_table_add(hashes, hash);
    return WALK_ON;
}

Copier *copier_create(const Workspace *workspace)
{
    Copier *copier = g_new(Copier, 1);
    copier->leftovers =
        g_regex_new("(^|/)([.#]|(cmake-)?build[^/]*/$|CMakeFiles/)|"
                    "(~|\\.(ptx|ii|gpu|cudafe1\\..*|fatbin\\.c|s|bak|orig|rej|patch|diff))$",
                    0, 0, NULL);
    copier->solutions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const char *const roots[] = {workspace->share, workspace->home};
    for (size_t i = 0; i < G_N_ELEMENTS(roots); i++) {
        g_autofree char *folder = g_build_filename(roots[i], "solutions", NULL);
        walk_folder(folder, add_hash, copier->solutions, NULL);
    }
    return copier;
}

void copier_destroy(Copier *copier)
{
    if (copier == NULL)
        return;
    g_regex_unref(copier->leftovers);
    g_hash_table_unref(copier->solutions);
    g_free(copier);
}

typedef struct {
    const Copier *copier;
    const char *to;
    CopyFilter *wants;
    const void *context;
    GError *error;
} Copying;

static bool is_leftover(const Copier *copier, const Entry *entry)
{
    return g_regex_match(copier->leftovers, entry->path, 0, NULL) &&
           !g_str_has_suffix(entry->disk_path, "/harness/build"); // which is source code
}

static WalkStep copy_entry(const Entry *entry, void *context)
{
    Copying *copying = context;
    if (is_leftover(copying->copier, entry) ||
        (copying->wants != NULL && !copying->wants(entry, copying->context)))
        return WALK_SKIP_FOLDER;
    if (entry->kind != ENTRY_FILE)
        return WALK_ON;
    g_autofree char *hash = source_hash(entry->disk_path);
    if (hash != NULL && g_hash_table_contains(copying->copier->solutions, hash)) {
        g_set_error(&copying->error, WORKBOOK_ERROR, 0, "%s is a copy of a solution: remove it",
                    entry->disk_path);
        return WALK_STOP;
    }
    // Of what is not text, only pictures: a program or an object file could hold an answer.
    if (hash == NULL && !g_regex_match_simple("\\.(png|jpe?g|gif|p[bgp]m|svg)$", entry->path, 0, 0))
        return WALK_ON;
    g_autofree char *path = g_build_filename(copying->to, entry->path, NULL);
    return store_copy(entry->disk_path, path, &copying->error) ? WALK_ON : WALK_STOP;
}

bool copier_copy(const Copier *copier, const char *from, const char *to, CopyFilter *wants,
                 const void *context, GError **error)
{
    Copying copying = {copier, to, wants, context, NULL};
    if (!walk_folder(from, copy_entry, &copying, error))
        return false;
    if (copying.error == NULL)
        return true;
    g_propagate_error(error, copying.error);
    return false;
}
