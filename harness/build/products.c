// Packs the compilers' products into one entry of the cache, and unpacks them.
#include "build/products.h"

#include "base/cache.h"
#include "base/files.h"

// The source folder, each object file's name and bytes, and each module's id and two texts.
#define ENTRY_TYPE "(aya(ayay)a(ayayay))"
#define ENTRY_FORMAT "(^aya(ayay)a(ayayay))"

char *products_key(const BuildSpec *spec, const GPtrArray *commands)
{
    if (!spec->is_cached || spec->in_place)
        return NULL;
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    for (guint i = 0; i < commands->len; i++)
        for (char **word = commands->pdata[i]; *word != NULL; word++)
            hash_add_text(hash, *word);
    for (const char *const *header = spec->headers; header != NULL && *header != NULL; header++)
        hash_add_file(hash, *header);
    g_autofree char *sources = sources_hash(spec->sources);
    return cache_key(ENTRY_TYPE, spec->workspace->toolchain.cuda_version,
                     g_checksum_get_string(hash), sources, spec->prelude, NULL);
}

bool products_restore(const Workspace *workspace, const char *key, Build *build)
{
    g_autoptr(GBytes) bytes = cache_read(workspace, key);
    if (bytes == NULL)
        return false;
    g_autoptr(GVariant) entry =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(ENTRY_TYPE), bytes, FALSE));
    g_autofree char *source_folder = NULL;
    g_autoptr(GVariantIter) objects = NULL;
    g_autoptr(GVariantIter) modules = NULL;
    g_variant_get(entry, ENTRY_FORMAT, &source_folder, &objects, &modules);
    bool is_written = true;
    const char *name = NULL;
    for (GVariant *object; g_variant_iter_next(objects, "(^&ay@ay)", &name, &object);
         g_variant_unref(object)) {
        g_autofree char *path = g_build_filename(build->scratch->path, name, NULL);
        is_written &= g_file_set_contents_full(path, g_variant_get_data(object),
                                               (gssize)g_variant_get_size(object), 0, 0644, NULL);
    }
    if (!is_written)
        return false;
    g_free(build->source_folder);
    build->source_folder = g_steal_pointer(&source_folder);
    for (Module module; g_variant_iter_next(modules, "(^ay^ay^ay)", &module.id,
                                            &module.optimised_ptx, &module.unoptimised_ptx);)
        g_ptr_array_add(build->modules, g_memdup2(&module, sizeof module));
    return true;
}

void products_keep(const Workspace *workspace, const char *key, const Build *build)
{
    g_autoptr(GVariantBuilder) objects = g_variant_builder_new(G_VARIANT_TYPE("a(ayay)"));
    g_autoptr(GPtrArray) paths = files_list(build->scratch->path, "object*.o");
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *name = g_path_get_basename(paths->pdata[i]);
        g_autofree char *bytes = NULL;
        gsize length = 0;
        if (!g_file_get_contents(paths->pdata[i], &bytes, &length, NULL))
            return;
        g_variant_builder_add(objects, "(^ay@ay)", name,
                              g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, bytes, length, 1));
    }
    g_autoptr(GVariantBuilder) modules = g_variant_builder_new(G_VARIANT_TYPE("a(ayayay)"));
    for (guint i = 0; i < build->modules->len; i++) {
        const Module *module = build->modules->pdata[i];
        g_variant_builder_add(modules, "(^ay^ay^ay)", module->id, module->optimised_ptx,
                              module->unoptimised_ptx != NULL ? module->unoptimised_ptx : "");
    }
    g_autoptr(GVariant) entry =
        g_variant_ref_sink(g_variant_new(ENTRY_FORMAT, build->source_folder, objects, modules));
    cache_write(workspace, key, g_variant_get_data(entry), g_variant_get_size(entry));
    cache_trim(workspace);
}
