// Runs nvcc and the C compiler, side by side where that is allowed, for what the cache lacks.
#include "build/compile.h"

#include "base/cache.h"
#include "base/files.h"
#include "build/commands.h"
#include "build/dependencies.h"
#include "build/endings.h"
#include "build/missing.h"
#include "build/products.h"
#include "report/build_warnings.h"
#include "sim/card.h"
#include "sim/model/resources.h"

#include <glib/gstdio.h>
#include <string.h>

enum { MOST_PRODUCTS = 3 };

// One run of a tool.
typedef struct {
    char **command;
    char *key;                         // NULL if its products are not kept
    char *products[MOST_PRODUCTS + 1]; // patterns of files
    char *output;                      // what it said, once it has succeeded
    bool reads_in_place;               // files that the key does not cover
    int64_t started;                   // by the real clock
    Process *process;
} Job;

typedef struct {
    const BuildSpec *spec;
    Recipe recipe;
    Build *build;
    GPtrArray *jobs; // the first are the objects', in the order of the sources
    bool has_kept;
    CompileEnd end;
} Compiler;

static void job_destroy(void *pointer)
{
    Job *job = pointer;
    g_strfreev(job->command);
    g_free(job->key);
    for (size_t i = 0; i < MOST_PRODUCTS; i++)
        g_free(job->products[i]);
    g_free(job->output);
    g_free(job);
}

// The caller frees it. NULL if the job's products cannot have been kept.
static char *whole_key(const Compiler *compiler, const Job *job)
{
    return job->key != NULL && job->reads_in_place
               ? dependencies_key(compiler->spec->workspace, job->key)
               : g_strdup(job->key);
}

// Takes the three texts. A job with no key is run each time.
static Job *add_job(Compiler *compiler, char **command, char *product, char *key,
                    bool reads_in_place)
{
    Job *job = g_new(Job, 1);
    *job = (Job){.command = command, .reads_in_place = reads_in_place};
    job->key = key;
    job->products[0] = product;
    g_autofree char *whole = whole_key(compiler, job);
    if (whole != NULL)
        job->output =
            products_restore(compiler->spec->workspace, whole, compiler->build->scratch->path);
    g_ptr_array_add(compiler->jobs, job);
    return job;
}

static Job *add_source_job(Compiler *compiler, char **command, char *product, const Source *source)
{
    return add_job(compiler, command, product,
                   products_key(compiler->spec, (const char *const *)command, source),
                   compiler->spec->in_place);
}

static void keep_products(Compiler *compiler, const Job *job)
{
    const Workspace *workspace = compiler->spec->workspace;
    const char *folder = compiler->build->scratch->path;
    g_autofree char *rule = g_strconcat(folder, "/", job->products[0], RULE_SUFFIX, NULL);
    if (job->reads_in_place &&
        !dependencies_keep(workspace, compiler->build, job->key, rule, job->started))
        return;
    g_autofree char *whole = whole_key(compiler, job);
    if (whole != NULL)
        products_keep(workspace, whole, folder, (const char *const *)job->products, job->output);
    compiler->has_kept = true;
}

static void start_job(Compiler *compiler, Job *job)
{
    const ProcessSpec run = {.argv = (const char *const *)job->command,
                             .folder = compiler->build->scratch->path,
                             .sandbox = compiler->spec->sandbox,
                             .task = TASK_COMPILE,
                             .caps = compiler->spec->caps};
    g_autoptr(GError) error = NULL;
    job->started = g_get_real_time();
    job->process = process_start(&run, &error);
    if (job->process == NULL)
        compiler->end = (CompileEnd){COMPILE_BROKEN, g_strdup(error->message)};
}

static void finish_job(Compiler *compiler, Job *job)
{
    const int64_t limit_ms = compiler->end.status ? 0 : (int64_t)compiler->spec->seconds * 1000;
    ProcessEnd end = process_finish(g_steal_pointer(&job->process), limit_ms);
    const CompileStatus status = blame_compiler(&end, compiler->build->scratch->path);
    if (status == COMPILE_DONE)
        job->output = g_steal_pointer(&end.output);
    else if (compiler->end.status == COMPILE_DONE)
        compiler->end = (CompileEnd){status, g_steal_pointer(&end.output)};
    g_free(end.output);
    if (status == COMPILE_DONE && job->key != NULL)
        keep_products(compiler, job);
}

// Runs the jobs that are not done. A sandbox's caller runs many graders at once, and has counted
// their memory.
static bool run_jobs(Compiler *compiler)
{
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    for (guint i = 0; i < compiler->jobs->len; i++)
        if (((const Job *)compiler->jobs->pdata[i])->output == NULL)
            g_ptr_array_add(queue, compiler->jobs->pdata[i]);
    const guint at_once = compiler->spec->sandbox != NULL ? 1 : MAX(2, g_get_num_processors());
    for (guint started = 0, finished = 0; finished < queue->len; finished++) {
        for (; started < MIN(queue->len, finished + at_once) && !compiler->end.status; started++)
            start_job(compiler, queue->pdata[started]);
        if (((const Job *)queue->pdata[finished])->process != NULL)
            finish_job(compiler, queue->pdata[finished]);
    }
    return compiler->end.status == COMPILE_DONE;
}

static void add_object(Compiler *compiler, guint index)
{
    const Source *source = compiler->spec->sources->pdata[index];
    const bool keeps_ptx = !compiler->spec->for_gpu && source_is_cuda(source);
    g_autofree char *kept =
        g_strdup_printf("%s/" KEPT_FORMAT, compiler->build->scratch->path, index);
    if (keeps_ptx)
        g_mkdir(kept, 0777);
    Job *job = add_source_job(compiler, command_for_object(&compiler->recipe, index),
                              g_strdup_printf(OBJECT_FORMAT, index), source);
    if (keeps_ptx)
        job->products[1] = g_strdup_printf(KEPT_FORMAT "/*.ptx", index);
    if (keeps_ptx && compiler->recipe.is_relocatable)
        job->products[2] = g_strdup_printf(KEPT_FORMAT "/*.module_id", index);
}

static bool compile_sources(Compiler *compiler)
{
    const BuildSpec *spec = compiler->spec;
    const GPtrArray *sources = spec->sources;
    // The headers come last among the sources.
    for (guint i = 0; i < sources->len && !((const Source *)sources->pdata[i])->is_header; i++)
        add_object(compiler, i);
    // These are quicker. The queue waits in order, so one beside a slow job leaves a core idle.
    for (guint i = 0; !spec->for_gpu && spec->unoptimised && i < sources->len; i++)
        if (source_is_cuda(sources->pdata[i]))
            add_source_job(compiler, command_for_unoptimised_ptx(&compiler->recipe, i),
                           g_strdup_printf(UNOPTIMISED_FORMAT, i), sources->pdata[i]);
    return run_jobs(compiler);
}

static char *read_product(Compiler *compiler, const char *pattern)
{
    g_autofree char *whole = g_build_filename(compiler->build->scratch->path, pattern, NULL);
    g_autofree char *folder = g_path_get_dirname(whole);
    g_autoptr(GPtrArray) paths = files_list(folder, strrchr(whole, '/') + 1);
    char *text = NULL;
    if (paths->len > 0 && g_file_get_contents(paths->pdata[0], &text, NULL, NULL))
        return text;
    if (compiler->end.status == COMPILE_DONE)
        compiler->end = (CompileEnd){COMPILE_BROKEN, g_strdup_printf("nvcc left no %s", pattern)};
    return g_strdup("");
}

static bool read_products(Compiler *compiler)
{
    const BuildSpec *spec = compiler->spec;
    for (guint i = 0; i < spec->sources->len; i++) {
        if (!source_is_cuda(spec->sources->pdata[i]))
            continue;
        const Job *job = compiler->jobs->pdata[i];
        warnings_from_build_output(job->output, spec->sources, compiler->build->warnings);
        if (spec->for_gpu)
            continue;
        Module *module = g_new0(Module, 1);
        module->id = compiler->recipe.is_relocatable
                         ? g_strstrip(read_product(compiler, job->products[2]))
                         : g_strdup("");
        module->optimised_ptx = read_product(compiler, job->products[1]);
        module->resources = g_strdup(job->output);
        if (spec->unoptimised) {
            g_autofree char *name = g_strdup_printf(UNOPTIMISED_FORMAT, i);
            g_autofree char *ptx = read_product(compiler, name);
            module->unoptimised_ptx = endings_trap(ptx, compiler->build->warnings);
        }
        g_ptr_array_add(compiler->build->modules, module);
    }
    return compiler->end.status == COMPILE_DONE;
}

// nvcc gives an object new names each time that it compiles it, so a device link holds only for
// these very bytes. NULL unless the objects are kept.
static char *key_of_objects(const Compiler *compiler)
{
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    for (guint i = 0; i < compiler->jobs->len; i++) {
        const Job *job = compiler->jobs->pdata[i];
        if (job->key == NULL)
            return NULL;
        g_autofree char *path =
            g_build_filename(compiler->build->scratch->path, job->products[0], NULL);
        hash_add_text(hash, job->key);
        hash_add_file(hash, path);
    }
    return cache_key(DEVICE_LINK_NAME, g_checksum_get_string(hash), NULL);
}

static bool write_text(const Build *build, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(build->scratch->path, name, NULL);
    return text == NULL || g_file_set_contents_full(path, text, -1, 0, 0644, error);
}

static void link_with_missing_functions(Compiler *compiler)
{
    g_autofree char *text = missing_definitions(compiler->end.output);
    g_autoptr(GError) error = NULL;
    if (text == NULL)
        return;
    g_free(compiler->end.output);
    compiler->end = write_text(compiler->build, MISSING_NAME, text, &error)
                        ? (CompileEnd){COMPILE_DONE, NULL}
                        : (CompileEnd){COMPILE_BROKEN, g_strdup(error->message)};
    compiler->recipe.has_missing_functions = true;
    Job *link = compiler->jobs->pdata[compiler->jobs->len - 1];
    g_strfreev(link->command);
    link->command = command_for_link(&compiler->recipe, compiler->build->modules);
    run_jobs(compiler);
}

static void link_program(Compiler *compiler)
{
    const Recipe *recipe = &compiler->recipe;
    if (recipe->is_relocatable)
        add_job(compiler, command_for_device_link(recipe), g_strdup(DEVICE_LINK_NAME),
                key_of_objects(compiler), false);
    if (compiler->spec->for_gpu && !run_jobs(compiler))
        return;
    add_job(compiler, command_for_link(recipe, compiler->build->modules), NULL, NULL, false);
    if (!run_jobs(compiler) && compiler->end.status == COMPILE_REFUSED && !compiler->spec->for_gpu)
        link_with_missing_functions(compiler);
}

static bool compile_afresh(Compiler *compiler)
{
    g_free(compiler->end.output);
    compiler->end = (CompileEnd){COMPILE_DONE, NULL};
    g_ptr_array_set_size(compiler->jobs, 0);
    return compile_sources(compiler);
}

// For 90a, ptxas lets static shared arrays pass 48 KB, which no launch can then have. For plain 90
// it refuses them, as it does for every other card.
static void hold_to_shared_limit(Compiler *compiler)
{
    const char *architecture = compiler->recipe.architecture;
    for (guint i = 0; i < compiler->jobs->len; i++) {
        const Job *job = compiler->jobs->pdata[i];
        if (job->output != NULL && resources_most_shared(job->output) > CARD_SHARED_BYTES) {
            g_autofree char *plain = g_strndup(architecture, strcspn(architecture, "af"));
            compiler->recipe.architecture = g_intern_string(plain);
            compile_afresh(compiler);
            return;
        }
    }
}

CompileEnd compile_and_link(const BuildSpec *spec, Build *build)
{
    g_autoptr(GError) error = NULL;
    if (!write_text(build, ANCHOR_NAME, ANCHOR_TEXT, &error) ||
        !write_text(build, PRELUDE_NAME, spec->prelude, &error))
        return (CompileEnd){COMPILE_BROKEN, g_strdup(error->message)};
    g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func(job_destroy);
    Compiler compiler = {.spec = spec, .recipe = recipe_lean(spec), .build = build, .jobs = jobs};
    // What a lean recipe leaves out is never the reason for a verdict.
    if (!compile_sources(&compiler) && compiler.end.status == COMPILE_REFUSED &&
        recipe_widen(&compiler.recipe, compiler.end.output))
        compile_afresh(&compiler);
    if (compiler.end.status == COMPILE_DONE && !spec->for_gpu)
        hold_to_shared_limit(&compiler);
    if (compiler.end.status == COMPILE_DONE && read_products(&compiler))
        link_program(&compiler);
    if (compiler.has_kept)
        cache_trim(spec->workspace);
    return compiler.end;
}
