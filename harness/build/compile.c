// Runs nvcc and the C compiler, two at a time where that is allowed.
#include "build/compile.h"

#include "base/files.h"
#include "build/blame.h"
#include "build/products.h"
#include "sim/card.h"

#include <glib/gstdio.h>
#include <string.h>

// The oldest architecture that CUDA 13 builds for, and the one tried when code asks for more.
#define SIMULATED_ARCHITECTURE "75"
#define NEWER_ARCHITECTURE "90"

// nvcc names private symbols after a file's first external definition, or after a random number if
// it has none. With this one in front, both compilations of a file choose the same names.
#define ANCHOR_NAME "workbook_anchor.h"
#define ANCHOR_TEXT "__device__ int WORKBOOK_ANCHOR = 1;\n"
#define PRELUDE_NAME "workbook_contract.h"

typedef struct {
    const BuildSpec *spec;
    Build *build;
    const char *architecture;
    GPtrArray *queue; // of command lines that may run together
    CompileEnd end;
} Compiler;

static void add(GStrvBuilder *command, const char *format, ...) G_GNUC_PRINTF(2, 3);
static void add(GStrvBuilder *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *word = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_strv_builder_add(command, word);
}

static void add_all(GStrvBuilder *command, const char *const *words)
{
    if (words != NULL)
        g_strv_builder_addv(command, (const char **)words);
}

static void enqueue(Compiler *compiler, GStrvBuilder *command)
{
    g_ptr_array_add(compiler->queue, g_strv_builder_end(command));
    g_strv_builder_unref(command);
}

static void record(Compiler *compiler, ProcessEnd end)
{
    const CompileStatus status = blame_compiler(&end, compiler->build->scratch->path);
    if (compiler->end.status == COMPILE_DONE && status != COMPILE_DONE)
        compiler->end = (CompileEnd){status, g_steal_pointer(&end.output)};
    g_free(end.output);
}

// A sandbox's caller runs many graders at once, and has counted their memory.
static bool run_queue(Compiler *compiler)
{
    const BuildSpec *spec = compiler->spec;
    const guint at_once = spec->sandbox != NULL ? 1 : MAX(2, g_get_num_processors());
    const guint count = compiler->queue->len;
    g_autofree Process **processes = g_new0(Process *, count);
    for (guint started = 0, finished = 0; finished < count; finished++) {
        for (; started < MIN(count, finished + at_once) && !compiler->end.status; started++) {
            const ProcessSpec run = {.argv = compiler->queue->pdata[started],
                                     .folder = compiler->build->scratch->path,
                                     .sandbox = spec->sandbox,
                                     .task = TASK_COMPILE,
                                     .caps = spec->caps};
            g_autoptr(GError) error = NULL;
            processes[started] = process_start(&run, &error);
            if (processes[started] == NULL)
                compiler->end = (CompileEnd){COMPILE_BROKEN, g_strdup(error->message)};
        }
        const int64_t limit_ms = compiler->end.status ? 0 : (int64_t)spec->seconds * 1000;
        if (processes[finished] != NULL)
            record(compiler, process_finish(processes[finished], limit_ms));
    }
    g_ptr_array_set_size(compiler->queue, 0);
    return compiler->end.status == COMPILE_DONE;
}

static bool is_c(const Source *source)
{
    return g_str_has_suffix(source->name, ".c");
}

static bool is_cuda(const Source *source)
{
    return !source->is_header && !is_c(source);
}

// The headers come last among the sources.
static guint count_objects(const BuildSpec *spec)
{
    guint count = 0;
    while (count < spec->sources->len && !((const Source *)spec->sources->pdata[count])->is_header)
        count++;
    return count;
}

static guint count_cuda_sources(const BuildSpec *spec)
{
    guint count = 0;
    for (guint i = 0; i < spec->sources->len; i++)
        count += is_cuda(spec->sources->pdata[i]);
    return count;
}

// For a GPU only where files call each other, since it can cost speed.
static bool is_relocatable(const BuildSpec *spec)
{
    return !spec->for_gpu || count_cuda_sources(spec) > 1;
}

static GStrvBuilder *nvcc_command(const Compiler *compiler)
{
    const Toolchain *toolchain = &compiler->spec->workspace->toolchain;
    GStrvBuilder *command = g_strv_builder_new();
    g_strv_builder_add_many(command, toolchain->nvcc, "-Wno-deprecated-gpu-targets", NULL);
    if (toolchain->host_compiler != NULL)
        g_strv_builder_add_many(command, "-ccbin", toolchain->host_compiler, NULL);
    add(command, "-arch=sm_%s", compiler->architecture);
    return command;
}

static void add_source(const Compiler *compiler, GStrvBuilder *command, guint index)
{
    const Source *source = compiler->spec->sources->pdata[index];
    g_strv_builder_add_many(command, "-I.", "-w",
                            compiler->spec->in_place ? source->path : source->name, NULL);
}

static GStrvBuilder *cuda_command(const Compiler *compiler, guint index)
{
    GStrvBuilder *command = nvcc_command(compiler);
    g_strv_builder_add_many(command, "-std=c++17", "--extended-lambda", "-x", "cu", NULL);
    if (is_relocatable(compiler->spec))
        g_strv_builder_add(command, "-rdc=true");
    if (!compiler->spec->for_gpu) {
        g_strv_builder_add_many(command, "-include", ANCHOR_NAME, NULL);
        add(command, "-DWORKBOOK_ANCHOR=workbook_anchor_%u", index);
    }
    if (compiler->spec->prelude != NULL)
        g_strv_builder_add_many(command, "-include", PRELUDE_NAME, NULL);
    add_source(compiler, command, index);
    return command;
}

static char *kept_folder(const Compiler *compiler, guint index)
{
    return g_strdup_printf("%s/kept%u", compiler->build->scratch->path, index);
}

static void enqueue_source(Compiler *compiler, guint index)
{
    const BuildSpec *spec = compiler->spec;
    GStrvBuilder *command = NULL;
    if (is_c(spec->sources->pdata[index])) {
        command = g_strv_builder_new();
        g_strv_builder_add_many(command, spec->workspace->toolchain.c_compiler, "-std=gnu11", "-O2",
                                "-fno-optimize-sibling-calls", "-x", "c", NULL);
        for (char **folder = spec->workspace->toolchain.cuda_includes; *folder != NULL; folder++)
            add(command, "-I%s", *folder);
        add_source(compiler, command, index);
    } else if (spec->for_gpu) {
        command = cuda_command(compiler, index);
        g_strv_builder_add_many(command, "-O3", spec->optimised ? "-lineinfo" : "-G", NULL);
    } else {
        // The simulator reads the PTX that this keeps. ptxas runs only for its verdict on it.
        command = cuda_command(compiler, index);
        g_strv_builder_add_many(command, "-lineinfo", "-Xptxas=-O0", "--keep", NULL);
        add(command, "--keep-dir=kept%u", index);
        g_autofree char *kept = kept_folder(compiler, index);
        g_mkdir(kept, 0777);
    }
    g_strv_builder_add_many(command, "-g", "-c", "-o", NULL);
    add(command, "object%u.o", index);
    enqueue(compiler, command);
}

static void enqueue_unoptimised_ptx(Compiler *compiler, guint index)
{
    GStrvBuilder *command = cuda_command(compiler, index);
    g_strv_builder_add_many(command, "-G", "-ptx", "-o", NULL);
    add(command, "unoptimised%u.ptx", index);
    enqueue(compiler, command);
}

static char *read_product(Compiler *compiler, const char *folder, const char *pattern)
{
    g_autoptr(GPtrArray) paths = files_list(folder, pattern);
    char *text = NULL;
    if ((paths->len == 0 || !g_file_get_contents(paths->pdata[0], &text, NULL, NULL)) &&
        compiler->end.status == COMPILE_DONE)
        compiler->end = (CompileEnd){COMPILE_BROKEN, g_strdup_printf("nvcc left no %s", pattern)};
    return text;
}

static bool read_modules(Compiler *compiler)
{
    const BuildSpec *spec = compiler->spec;
    for (guint i = 0; !spec->for_gpu && i < spec->sources->len; i++) {
        if (!is_cuda(spec->sources->pdata[i]))
            continue;
        g_autofree char *kept = kept_folder(compiler, i);
        g_autofree char *unoptimised = g_strdup_printf("unoptimised%u.ptx", i);
        Module *module = g_new0(Module, 1);
        module->id = read_product(compiler, kept, "*.module_id");
        module->optimised_ptx = read_product(compiler, kept, "*.ptx");
        if (spec->unoptimised)
            module->unoptimised_ptx =
                read_product(compiler, compiler->build->scratch->path, unoptimised);
        g_ptr_array_add(compiler->build->modules, module);
    }
    return compiler->end.status == COMPILE_DONE;
}

// The simulator needs no device link, but a student whose code would fail one must be told.
static void enqueue_device_link(Compiler *compiler)
{
    const BuildSpec *spec = compiler->spec;
    GStrvBuilder *command = nvcc_command(compiler);
    g_strv_builder_add_many(command, "-dlink", "-o", "object_linked.o", NULL);
    if (!spec->for_gpu) // also kernels that nothing launches, which a plain compile would refuse
        g_strv_builder_add_many(command, "-cubin", "-Xnvlink=--ignore-host-info", NULL);
    for (guint i = 0; i < spec->sources->len; i++)
        if (is_cuda(spec->sources->pdata[i]))
            add(command, "object%u.o", i);
    enqueue(compiler, command);
}

// By the C compiler, as chapter 6 teaches. Archives are linked whole, so that a student's own
// definition of a harness or runtime function is an error and never takes its place.
static void enqueue_link(Compiler *compiler)
{
    const BuildSpec *spec = compiler->spec;
    const Toolchain *toolchain = &spec->workspace->toolchain;
    GStrvBuilder *command = g_strv_builder_new();
    g_strv_builder_add_many(command, toolchain->c_compiler, "-no-pie", "-o", BUILD_PROGRAM_NAME,
                            NULL);
    for (guint i = 0; i < count_objects(spec); i++)
        add(command, "object%u.o", i);
    if (spec->for_gpu && is_relocatable(spec))
        g_strv_builder_add(command, "object_linked.o");
    g_strv_builder_add(command, "-Wl,--whole-archive");
    for (const char *const *archive = spec->archives; archive && *archive; archive++)
        g_strv_builder_add(command, strrchr(*archive, '/') + 1);
    g_strv_builder_add_many(command, spec->for_gpu ? toolchain->cudart : STANDIN_NAME,
                            "-Wl,--no-whole-archive", NULL);
    for (guint i = 0; i < compiler->build->modules->len; i++) {
        const Module *module = compiler->build->modules->pdata[i];
        add(command, "-Wl,--defsym=__cudaRegisterLinkedBinary%s=" SIM_REGISTER_FUNCTION,
            g_strstrip(module->id));
    }
    if (spec->for_gpu) {
        g_autofree char *libraries = g_path_get_dirname(toolchain->cudart);
        g_strv_builder_add_many(command, "-L", libraries, "-Xlinker", "-rpath", "-Xlinker",
                                libraries, NULL);
    }
    add_all(command, spec->linking);
    g_strv_builder_add_many(command, "-lstdc++", "-lm", "-ldl", "-lrt", "-pthread", NULL);
    enqueue(compiler, command);
}

static CompileEnd compile_for(const BuildSpec *spec, Build *build, const char *architecture)
{
    g_autoptr(GPtrArray) queue = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    Compiler compiler = {spec, build, architecture, queue, {COMPILE_DONE, NULL}};
    g_ptr_array_set_size(build->modules, 0);
    for (guint i = 0; i < count_objects(spec); i++)
        enqueue_source(&compiler, i);
    // These are quicker. The queue waits in order, so one beside a slow job leaves a core idle.
    for (guint i = 0; !spec->for_gpu && spec->unoptimised && i < spec->sources->len; i++)
        if (is_cuda(spec->sources->pdata[i]))
            enqueue_unoptimised_ptx(&compiler, i);
    g_autofree char *key = products_key(spec, queue);
    if (key != NULL && products_restore(spec->workspace, key, build)) {
        g_ptr_array_set_size(queue, 0);
        enqueue_link(&compiler);
        run_queue(&compiler);
        return compiler.end;
    }
    if (!run_queue(&compiler) || !read_modules(&compiler))
        return compiler.end;
    if (is_relocatable(spec) && count_cuda_sources(spec) > 0)
        enqueue_device_link(&compiler);
    if (spec->for_gpu && !run_queue(&compiler))
        return compiler.end;
    enqueue_link(&compiler);
    if (run_queue(&compiler) && key != NULL)
        products_keep(spec->workspace, key, build);
    return compiler.end;
}

static bool may_need_newer_architecture(const char *output)
{
    return g_regex_match_simple("identifier \"__\\w+\" is undefined|requires \\.target|"
                                "no instance of overloaded function \"atomic",
                                output, 0, 0);
}

static bool write_header(const Build *build, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(build->scratch->path, name, NULL);
    return text == NULL || g_file_set_contents_full(path, text, -1, 0, 0644, error);
}

CompileEnd compile_and_link(const BuildSpec *spec, Build *build)
{
    g_autoptr(GError) error = NULL;
    if (!write_header(build, ANCHOR_NAME, ANCHOR_TEXT, &error) ||
        !write_header(build, PRELUDE_NAME, spec->prelude, &error))
        return (CompileEnd){COMPILE_BROKEN, g_strdup(error->message)};
    const char *least = spec->least_architecture;
    if (spec->for_gpu) {
        const bool is_exact = least != NULL && g_str_has_suffix(least, "a");
        return compile_for(spec, build, is_exact ? least : spec->workspace->toolchain.architecture);
    }
    const bool needs_newer = least != NULL && !architecture_runs(SIMULATED_ARCHITECTURE, least);
    CompileEnd end = compile_for(spec, build, needs_newer ? least : SIMULATED_ARCHITECTURE);
    if (end.status == COMPILE_REFUSED && may_need_newer_architecture(end.output)) {
        g_free(end.output);
        end = compile_for(spec, build, NEWER_ARCHITECTURE);
    }
    return end;
}
