// Finds out whether a real GPU works here.
#include "grade/run/gpu.h"

#include "base/process.h"

Gpu gpu_find(const Workspace *workspace)
{
    enum { PROBE_TIMEOUT_MS = 60 * 1000 };
    g_autofree char *probe = g_build_filename(workspace->lib, "gpu_probe", NULL);
    const ProcessSpec spec = {.argv = (const char *[]){probe, NULL}, .task = TASK_RUN_ON_GPU};
    const ProcessEnd end = process_run(&spec, PROBE_TIMEOUT_MS);
    Gpu gpu = {.works = end.exit_code == 0};
    char *name = end.output;
    if (gpu.works)
        gpu.free_bytes = g_ascii_strtoull(end.output, &name, 10);
    g_strlcpy(gpu.name, end.excess != EXCESS_NONE ? "the driver did not answer" : g_strstrip(name),
              sizeof gpu.name);
    g_free(end.output);
    return gpu;
}
