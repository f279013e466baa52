// `workbook doctor`: runs common/setup/doctor on the toolchain that grading uses.
#include "cli/command.h"
#include "cli/script.h"

static int run(const Context *context, int argc, char **argv);

const Command doctor_command = {
    .name = "doctor",
    .arguments = "",
    .summary = "Check the toolchain and the GPU, and say how to fix each fault",
    .run = run,
};

// A fault of one exercise says nothing of the toolchain.
static const Exercise *first_sound_exercise(const GPtrArray *exercises)
{
    for (guint i = 0; i < exercises->len; i++)
        if (((const Exercise *)exercises->pdata[i])->fault == NULL)
            return exercises->pdata[i];
    return exercises->pdata[0];
}

static int run(const Context *context, int argc, char **argv)
{
    g_auto(GStrv) arguments = command_parse(&doctor_command, NULL, argc, argv, 0, 0);
    if (!arguments)
        return EXIT_USAGE;
    if (context->exercises->len == 0)
        return command_fail(EXIT_NO_VERDICT, "%s has no chapters", context->workspace->share);

    const Toolchain *toolchain = &context->workspace->toolchain;
    g_setenv("CUDACXX", toolchain->nvcc, TRUE);
    g_setenv("CUDAARCHS", toolchain->architecture, TRUE);
    if (toolchain->host_compiler)
        g_setenv("CUDAHOSTCXX", toolchain->host_compiler, TRUE);

    const Exercise *first = first_sound_exercise(context->exercises);
    g_autofree char *stub = exercise_stub_path(first, 0);
    const char *const trial[] = {context->workspace->program, first->name, stub, NULL};
    return script_run(context->workspace, "common/setup/doctor", trial);
}
