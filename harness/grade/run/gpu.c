// Asks the probe about the GPU, and remembers its answer.
#include "grade/run/gpu.h"

#include "base/cache.h"

#include <string.h>

// "FREE_BYTES NAME", and then a line of limits.
static Gpu read_answer(const Workspace *workspace, const char *answer)
{
    char *name = NULL;
    Gpu gpu = {.works = true, .free_bytes = g_ascii_strtoull(answer, &name, 10)};
    char *limits = strchrnul(name, '\n');
    g_strlcpy(gpu.name, name, MIN(sizeof gpu.name, (size_t)(limits - name) + 1));
    g_strstrip(gpu.name);

    CardModel *model = &gpu.model;
    *model = *card_default();
    model->name = "GPU here";
    model->architecture = workspace->toolchain.architecture;
    uint32_t *const fields[] = {&model->multiprocessors,       &model->resident_threads,
                                &model->resident_blocks,       &model->shared_bytes,
                                &model->reserved_shared_bytes, &model->memory_megabytes};
    for (size_t i = 0; i < G_N_ELEMENTS(fields) && g_ascii_isdigit(limits[*limits != '\0']); i++)
        *fields[i] = (uint32_t)g_ascii_strtoull(limits, &limits, 10);
    return gpu;
}

static char *answer_key(const Workspace *workspace)
{
    const char *visible = g_getenv("CUDA_VISIBLE_DEVICES");
    return cache_key("gpu probe 1", g_get_host_name(), workspace->lib, visible, NULL);
}

// Returns what it printed if the GPU works, and otherwise NULL.
static char *finish_probe(const Workspace *workspace, Gpu *gpu)
{
    enum { PROBE_TIMEOUT_MS = 60 * 1000 };
    if (gpu->probe == NULL)
        return NULL;
    const ProcessEnd end = process_finish(gpu->probe, PROBE_TIMEOUT_MS);
    *gpu = end.exit_code == 0 ? read_answer(workspace, end.output) : (Gpu){0};
    if (gpu->works)
        return end.output;
    g_strlcpy(gpu->name,
              end.excess != EXCESS_NONE ? "the driver did not answer" : g_strstrip(end.output),
              sizeof gpu->name);
    g_free(end.output);
    return NULL;
}

// Unconfirmed, and not known to work.
static Gpu start_probe(const Workspace *workspace)
{
    g_autofree char *probe = g_build_filename(workspace->lib, "gpu_probe", NULL);
    const ProcessSpec spec = {.argv = (const char *[]){probe, NULL}, .task = TASK_RUN_ON_GPU};
    g_autoptr(GError) error = NULL;
    Gpu gpu = {.probe = process_start(&spec, &error)};
    if (gpu.probe == NULL)
        g_strlcpy(gpu.name, error->message, sizeof gpu.name);
    return gpu;
}

Gpu gpu_find(const Workspace *workspace)
{
    Gpu gpu = start_probe(workspace);
    g_free(finish_probe(workspace, &gpu));
    return gpu;
}

Gpu gpu_recall(const Workspace *workspace)
{
    Gpu asked = start_probe(workspace);
    g_autofree char *key = answer_key(workspace);
    g_autoptr(GBytes) kept = cache_read(workspace, key);
    if (asked.probe == NULL || kept == NULL || g_bytes_get_size(kept) == 0) {
        gpu_confirm(workspace, &asked);
        return asked;
    }
    g_autofree char *answer = g_strndup(g_bytes_get_data(kept, NULL), g_bytes_get_size(kept));
    Gpu gpu = read_answer(workspace, answer);
    gpu.probe = asked.probe;
    return gpu;
}

void gpu_confirm(const Workspace *workspace, Gpu *gpu)
{
    if (gpu->probe == NULL)
        return;
    const bool was_remembered = gpu->works;
    g_autofree char *answer = finish_probe(workspace, gpu);
    g_autofree char *key = answer_key(workspace);
    if (gpu->works != was_remembered)
        cache_write(workspace, key, gpu->works ? answer : "", gpu->works ? strlen(answer) : 0);
}
