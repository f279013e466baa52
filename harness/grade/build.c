// Lays out a build's scratch folder, takes the program from the cache or the compilers, and turns
// their refusal into findings.
#include "grade/build.h"

#include "grade/cache.h"
#include "grade/compile.h"
#include "grade/files.h"
#include "grade/includes.h"
#include "report/advice.h"

#include <glib/gstdio.h>
#include <string.h>

// A cache entry: the source folder, the program's bytes, and each module's id and two texts.
#define ENTRY_FORMAT "(^ay@aya(ayayay))"
#define ENTRY_TYPE "(ayaya(ayayay))"

static void destroy_module(void *pointer)
{
    Module *module = pointer;
    g_free(module->id);
    g_free(module->optimised_ptx);
    g_free(module->unoptimised_ptx);
    g_free(module);
}

void build_destroy(Build *build)
{
    if (build == NULL)
        return;
    scratch_destroy(build->scratch);
    g_free(build->program);
    g_free(build->source_folder);
    g_ptr_array_unref(build->modules);
    g_free(build);
}

static char *entry_key(const BuildSpec *spec)
{
    const Toolchain *toolchain = &spec->workspace->toolchain;
    g_autofree char *purpose =
        g_strdup_printf("program %d %d %d %s %s %s", spec->for_gpu, spec->optimised,
                        spec->unoptimised, toolchain->architecture, toolchain->nvcc,
                        toolchain->host_compiler != NULL ? toolchain->host_compiler : "");
    return cache_key(purpose, spec->fingerprint, spec->sources);
}

static bool write_file(const char *path, const char *bytes, gssize length, int mode, GError **error)
{
    return g_file_set_contents_full(path, bytes, length, G_FILE_SET_CONTENTS_NONE, mode, error);
}

static bool restore(const Workspace *workspace, const char *key, Build *build)
{
    g_autoptr(GBytes) bytes = cache_read(workspace, key);
    if (bytes == NULL)
        return false;
    g_autoptr(GVariant) entry =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(ENTRY_TYPE), bytes, FALSE));
    g_autofree char *source_folder = NULL;
    g_autoptr(GVariant) program = NULL;
    g_autoptr(GVariantIter) modules = NULL;
    g_variant_get(entry, ENTRY_FORMAT, &source_folder, &program, &modules);
    if (!write_file(build->program, g_variant_get_data(program),
                    (gssize)g_variant_get_size(program), 0755, NULL))
        return false;
    g_free(build->source_folder);
    build->source_folder = g_steal_pointer(&source_folder);
    for (Module module; g_variant_iter_next(modules, "(^ay^ay^ay)", &module.id,
                                            &module.optimised_ptx, &module.unoptimised_ptx);)
        g_ptr_array_add(build->modules, g_memdup2(&module, sizeof module));
    return true;
}

static void keep(const Workspace *workspace, const char *key, const Build *build)
{
    g_autofree char *bytes = NULL;
    gsize length = 0;
    if (!g_file_get_contents(build->program, &bytes, &length, NULL))
        return;
    g_autoptr(GVariantBuilder) modules = g_variant_builder_new(G_VARIANT_TYPE("a(ayayay)"));
    for (guint i = 0; i < build->modules->len; i++) {
        const Module *module = build->modules->pdata[i];
        g_variant_builder_add(modules, "(^ay^ay^ay)", module->id, module->optimised_ptx,
                              module->unoptimised_ptx != NULL ? module->unoptimised_ptx : "");
    }
    g_autoptr(GVariant) entry = g_variant_ref_sink(
        g_variant_new(ENTRY_FORMAT, build->source_folder,
                      g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, bytes, length, 1), modules));
    cache_write(workspace, key, g_variant_get_data(entry), g_variant_get_size(entry));
}

// A build leaves a checksum beside each library. A damaged one would read as the student's mistake.
static bool is_intact(const char *path, GError **error)
{
    g_autofree char *record_path = g_strconcat(path, ".sha256", NULL);
    g_autofree char *record = NULL;
    g_autofree char *bytes = NULL;
    gsize length = 0;
    if (!g_file_get_contents(record_path, &record, NULL, NULL))
        return true;
    if (!g_file_get_contents(path, &bytes, &length, error))
        return false;
    g_autofree char *hash = g_compute_checksum_for_data(G_CHECKSUM_SHA256, (guchar *)bytes, length);
    if (g_str_has_prefix(record, hash))
        return true;
    g_set_error(error, WORKBOOK_ERROR, 0,
                "%s is damaged. Remove the build folder, and `./workbook` will make it again",
                path);
    return false;
}

static bool copy_in(const Build *build, const char *const *paths, GError **error)
{
    for (; paths != NULL && *paths != NULL; paths++) {
        g_autofree char *name = g_path_get_basename(*paths);
        g_autofree char *copy = g_build_filename(build->scratch->path, name, NULL);
        if (!is_intact(*paths, error) || !files_copy(*paths, copy, error))
            return false;
    }
    return true;
}

// Everything is copied in, so that a sandbox need show nothing of the workbook.
static bool lay_out(const BuildSpec *spec, const Build *build, GError **error)
{
    g_autofree char *standin = g_build_filename(spec->workspace->lib, STANDIN_NAME, NULL);
    if (!copy_in(build, spec->headers, error) || !copy_in(build, spec->archives, error) ||
        (!spec->for_gpu && !copy_in(build, (const char *[]){standin, NULL}, error)))
        return false;
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (const char *const *path = spec->headers; path != NULL && *path != NULL; path++)
        g_hash_table_add(names, strrchr(*path, '/') + 1);
    for (guint i = 0; i < spec->sources->len; i++)
        g_hash_table_add(names, ((const Source *)spec->sources->pdata[i])->name);
    for (guint i = 0; !spec->in_place && i < spec->sources->len; i++) {
        const Source *source = spec->sources->pdata[i];
        g_autofree char *path = g_build_filename(build->scratch->path, source->name, NULL);
        g_autofree char *text = includes_flatten(spec->workspace, source->text, names);
        if (!write_file(path, text, -1, 0644, error))
            return false;
    }
    return true;
}

// A function of NVIDIA's that the stand-in lacks is the simulator's shortcoming, and no mistake.
static bool report_missing_runtime(const char *output, GPtrArray *findings)
{
    g_autoptr(GRegex) missing = g_regex_new(
        "undefined reference to [`'](_*(?:cuda|cu|cublas|cufft|curand|cusparse|cusolver|cudnn|"
        "npp[is]?|nvtx|nvrtc|nccl)[A-Z]\\w*)'",
        0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(missing, output, 0, &match))
        return false;
    g_autofree char *name = g_match_info_fetch(match, 1);
    Finding *finding = finding_create(FINDING_UNSUPPORTED, "the simulator has no `%s`", name);
    finding->pattern = g_strdup("function");
    g_ptr_array_add(findings, finding);
    return true;
}

static void report_failure(const BuildSpec *spec, const CompileEnd *end, GPtrArray *findings,
                           GError **error)
{
    if (end->status == COMPILE_BROKEN) {
        g_set_error(error, WORKBOOK_ERROR, 0,
                    "the compiler could not do its work; `workbook doctor` may say why: %s",
                    g_strchomp(end->output));
    } else if (end->status == COMPILE_PAST_CAP) {
        g_set_error(error, WORKBOOK_ERROR, 0,
                    "the compiler was stopped at the limit of %u MB of memory or %u MB of disk",
                    spec->caps.memory_megabytes, spec->caps.disk_megabytes);
    } else if (end->status == COMPILE_OUT_OF_TIME) {
        // A slow machine can cause this as well as the sources can.
        g_set_error(error, WORKBOOK_ERROR, 0, "the compiler did not finish in %u seconds",
                    spec->seconds);
    } else if (spec->for_gpu || !report_missing_runtime(end->output, findings)) {
        findings_from_build_output(end->output, spec->sources, findings);
    }
}

Build *build_create(const BuildSpec *spec, GPtrArray *findings, GError **error)
{
    g_autoptr(Build) build = g_new0(Build, 1);
    build->modules = g_ptr_array_new_with_free_func(destroy_module);
    build->scratch = scratch_create(error);
    if (build->scratch == NULL)
        return NULL;
    build->program = g_build_filename(build->scratch->path, BUILD_PROGRAM_NAME, NULL);
    build->source_folder = g_strdup(build->scratch->path);

    g_autofree char *key = spec->fingerprint != NULL ? entry_key(spec) : NULL;
    if (key != NULL && restore(spec->workspace, key, build))
        return g_steal_pointer(&build);
    if (!lay_out(spec, build, error))
        return NULL;
    const CompileEnd end = compile_and_link(spec, build);
    if (end.status != COMPILE_DONE) {
        report_failure(spec, &end, findings, error);
        g_free(end.output);
        return NULL;
    }
    if (key != NULL) {
        keep(spec->workspace, key, build);
        cache_trim(spec->workspace);
    }
    return g_steal_pointer(&build);
}
