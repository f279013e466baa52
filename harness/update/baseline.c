// Keeps, or works out, which version of each file a student was given.
#include "update/baseline.h"

#include "base/store.h"
#include "update/paths.h"

#define RECEIPT ".workbook/course.json"

// `ids` is an object with an id for each path. NULL if it is not.
static Snapshot *snapshot_from_json(json_t *ids)
{
    if (!json_is_object(ids))
        return NULL;
    Snapshot *snapshot = snapshot_create();
    const char *path = NULL;
    const json_t *id = NULL;
    json_object_foreach (ids, path, id) {
        if (json_is_string(id))
            snapshot_put(snapshot, path, version_named(MODE_PLAIN, json_string_value(id), NULL));
    }
    return snapshot;
}

static Snapshot *files_of_manifest(const Version *manifest)
{
    gsize size = 0;
    const char *text = manifest != NULL ? g_bytes_get_data(manifest->bytes, &size) : NULL;
    g_autoptr(json_t) json = text != NULL ? json_loadb(text, size, 0, NULL) : NULL;
    Snapshot *files = snapshot_from_json(json_object_get(json, "ids"));
    if (files != NULL && manifest != NULL)
        snapshot_put(files, HANDOUT_MANIFEST, version_copy(manifest));
    return files;
}

GHashTable *released_create(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static char *released_key(const char *path, const char *id)
{
    return g_strconcat(id, " ", path, NULL);
}

void released_add(GHashTable *released, const char *path, const char *id)
{
    g_hash_table_add(released, released_key(path, id));
}

static void add_released_version(void *path, void *version, void *released)
{
    released_add(released, path, ((const Version *)version)->id);
}

void released_add_manifest(GHashTable *released, const Version *manifest)
{
    g_autoptr(Snapshot) files = files_of_manifest(manifest);
    if (files != NULL)
        g_hash_table_foreach(files, add_released_version, released);
}

void baseline_doubt(Snapshot *base, Snapshot *newer, GHashTable *released)
{
    g_autoptr(GPtrArray) paths = snapshot_paths(base, NULL);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        Version *version = snapshot_find(base, path);
        g_autofree char *key = released_key(path, version->id);
        if (g_hash_table_contains(released, key))
            continue;
        if (snapshot_find(newer, path) == NULL && !path_is_machinery(path, newer)) {
            g_hash_table_remove(base, path);
            continue;
        }
        // A student's file began as its stub, whatever it holds now.
        const Version *stub = snapshot_find_stub(base, path);
        if (stub != NULL)
            snapshot_put(base, path, version = version_copy(stub));
        version->is_doubted = stub == NULL;
    }
}

// Release 1.0's manifest has the names of its files, but no ids.
static void add_listed_paths(GPtrArray *paths, const char *home)
{
    g_autofree char *whole = g_build_filename(home, HANDOUT_MANIFEST, NULL);
    g_autoptr(json_t) manifest = store_load_json(whole, NULL);
    const json_t *names = json_object_get(manifest, "files");
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *path = json_string_value(json_array_get(names, i));
        if (path != NULL && path_is_the_courses(path))
            g_ptr_array_add(paths, g_strdup(path));
    }
}

Snapshot *baseline_guess(const char *home, Snapshot *newer, GHashTable *released, GError **error)
{
    g_autoptr(Snapshot) base = snapshot_create();
    if (!snapshot_read_file(base, home, HANDOUT_MANIFEST, error))
        return NULL;
    Snapshot *listed = files_of_manifest(snapshot_find(base, HANDOUT_MANIFEST));
    if (listed != NULL)
        return listed;
    g_autoptr(GRegex) left_out =
        g_regex_new("/\\.|^chapters/[^/]+/(?!grading(/|$))", G_REGEX_RAW, 0, NULL);
    const char *const folders[] = {"harness", "chapters"};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        if (!snapshot_read_tree(base, home, folders[i], left_out, error))
            return NULL;
    g_autoptr(GPtrArray) paths = snapshot_paths(newer, NULL);
    add_listed_paths(paths, home);
    for (guint i = 0; i < paths->len; i++)
        if (!snapshot_read_file(base, home, paths->pdata[i], error))
            return NULL;
    baseline_doubt(base, newer, released);
    return g_steal_pointer(&base);
}

void receipt_clear(Receipt *receipt)
{
    g_free(receipt->source);
    g_clear_pointer(&receipt->files, g_hash_table_unref);
}

Receipt receipt_load_file(const char *path)
{
    g_autoptr(json_t) json = store_load_json(path, NULL);
    return (Receipt){g_strdup(store_text(json, "source")),
                     snapshot_from_json(json_object_get(json, "ids"))};
}

Receipt receipt_load(const char *home)
{
    g_autofree char *path = g_build_filename(home, RECEIPT, NULL);
    return receipt_load_file(path);
}

bool receipt_save(const char *home, const char *source, Snapshot *files, GError **error)
{
    json_t *ids = files != NULL ? json_object() : NULL;
    g_autoptr(GPtrArray) paths = files != NULL ? snapshot_paths(files, NULL) : g_ptr_array_new();
    for (guint i = 0; i < paths->len; i++)
        json_object_set_new(ids, paths->pdata[i],
                            json_string(snapshot_find(files, paths->pdata[i])->id));
    g_autoptr(json_t) json =
        json_pack("{so* so*}", "source", source != NULL ? json_string(source) : NULL, "ids", ids);
    g_autofree char *path = g_build_filename(home, RECEIPT, NULL);
    return store_json(path, json, error);
}
