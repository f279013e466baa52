// Packs a compiler's products into one entry of the cache, and unpacks them.
#include "build/products.h"

#include "base/cache.h"
#include "base/files.h"
#include "build/recipe.h"

#include <string.h>

// What the compiler said, and each file's name and bytes.
#define ENTRY_TYPE "(aya(ayay))"

// An edit to one source leaves the others' products good, unless this shows that one includes
// another.
#define INCLUDE_OF_NO_HEADER "#\\s*include\\s*+(?![\"<][^\">\\n]*(?<!\\.cu|\\.c)[\">])"

char *products_key(const BuildSpec *spec, const char *const *command, const Source *compiled)
{
    if (!spec->is_cached)
        return NULL;
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    for (; *command != NULL; command++)
        hash_add_text(hash, *command);
    for (const char *const *header = spec->headers; header != NULL && *header != NULL; header++)
        hash_add_file(hash, *header);
    const bool needs_all = sources_match(spec->sources, INCLUDE_OF_NO_HEADER);
    for (guint i = 0; i < spec->sources->len; i++) {
        const Source *source = spec->sources->pdata[i];
        hash_add_text(hash, source->name);
        hash_add_text(hash,
                      needs_all || source == compiled || source->is_header ? source->text : "");
    }
    return cache_key(ENTRY_TYPE, spec->workspace->toolchain.cuda_version,
                     g_checksum_get_string(hash), spec->prelude, NULL);
}

char *products_restore(const Workspace *workspace, const char *key, const char *folder)
{
    g_autoptr(GBytes) bytes = cache_read(workspace, key);
    if (bytes == NULL)
        return NULL;
    g_autoptr(GVariant) entry =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(ENTRY_TYPE), bytes, FALSE));
    g_autofree char *output = NULL;
    g_autoptr(GVariantIter) files = NULL;
    g_variant_get(entry, "(^aya(ayay))", &output, &files);
    bool is_written = true;
    const char *name = NULL;
    for (GVariant *file; g_variant_iter_next(files, "(^&ay@ay)", &name, &file);
         g_variant_unref(file)) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        is_written &= g_file_set_contents_full(path, g_variant_get_data(file),
                                               (gssize)g_variant_get_size(file), 0, 0644, NULL);
    }
    return is_written ? g_steal_pointer(&output) : NULL;
}

static bool add_files(GVariantBuilder *files, const char *folder, const char *pattern)
{
    g_autofree char *whole = g_build_filename(folder, pattern, NULL);
    g_autofree char *inner = g_path_get_dirname(whole);
    g_autoptr(GPtrArray) paths = files_list(inner, strrchr(whole, '/') + 1);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        g_autofree char *bytes = NULL;
        gsize length = 0;
        if (!g_file_get_contents(path, &bytes, &length, NULL))
            return false;
        g_variant_builder_add(files, "(^ay@ay)", path + strlen(folder) + 1,
                              g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, bytes, length, 1));
    }
    return paths->len > 0;
}

void products_keep(const Workspace *workspace, const char *key, const char *folder,
                   const char *const *patterns, const char *output)
{
    g_autoptr(GVariantBuilder) files = g_variant_builder_new(G_VARIANT_TYPE("a(ayay)"));
    for (; *patterns != NULL; patterns++)
        if (!add_files(files, folder, *patterns))
            return;
    g_autoptr(GVariant) entry = g_variant_ref_sink(g_variant_new("(^aya(ayay))", output, files));
    cache_write(workspace, key, g_variant_get_data(entry), g_variant_get_size(entry));
}
