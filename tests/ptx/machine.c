// Runs PTX text on the interpreter alone, and keeps what it announces.
#include "ptx/machine.h"

#include <string.h>

Machine machine_create(const char *const *modules)
{
    Machine machine = {.program = ptx_program_create((const char *const[]){"/library", NULL}),
                       .memory = exec_memory_create(),
                       .budget = 1000000,
                       .events = g_string_new(NULL),
                       .printed = g_string_new(NULL)};
    for (; *modules; modules++)
        ptx_program_add_module(machine.program, NULL, *modules, strlen(*modules));
    machine.device = exec_device_create(machine.program, machine.memory);
    const ExecRegion *const words =
        exec_memory_allocate(machine.memory, "words", MACHINE_WORDS * sizeof(uint32_t));
    memset(words->states, EXEC_BYTE_DEFINED, words->size);
    machine.words = (uint32_t *)words->bytes;
    return machine;
}

void machine_clear(Machine *machine)
{
    exec_device_destroy(machine->device);
    exec_memory_destroy(machine->memory);
    ptx_program_destroy(machine->program);
    g_string_free(machine->events, TRUE);
    g_string_free(machine->printed, TRUE);
}

static void note(Machine *machine, const char *word, ExecSite site)
{
    g_string_append_printf(machine->events, "%s:%u ", word,
                           exec_site_location(machine->device, site).line);
}

static void count_store(void *context, const ExecAccess *access)
{
    ((Machine *)context)->global_stores +=
        access->kind == EXEC_STORE && access->space == PTX_SPACE_GLOBAL;
}

static bool note_fault(void *context, const ExecFault *fault)
{
    note(context, fault->kind == EXEC_FAULT_MISALIGNED ? "misaligned" : "fault", fault->by.site);
    return true;
}

static void note_divergence(void *context, const ExecDivergence *divergence)
{
    note(context, "divergence", divergence->first.site);
}

static void note_undefined(void *context, const ExecUndefinedUse *use)
{
    note(context, "undefined", use->origin.site);
}

static void keep_text(void *context, const char *text, size_t length)
{
    g_string_append_len(((Machine *)context)->printed, text, (gssize)length);
}

bool machine_launch(Machine *machine, uint32_t blocks, uint32_t threads)
{
    const PtxKernel *const kernel = ptx_program_find_kernel(machine->program, NULL, "k");
    if (!kernel)
        return false;
    g_autofree uint64_t *parameters = g_new0(uint64_t, kernel->parameter_bytes / 8 + 1);
    parameters[0] = exec_memory_first(machine->memory, 0)->base;
    const ExecLaunch launch = {
        .kernel = kernel,
        .grid = {blocks, 1, 1},
        .block = {threads, 1, 1},
        .cluster = {machine->cluster, !!machine->cluster, !!machine->cluster},
        .dynamic_shared_bytes = 256,
        .parameters = (const uint8_t *)parameters,
        .budget = machine->budget,
        .is_unchecked = machine->workers > 0,
        .workers = machine->workers};
    const ExecObserver observers[2] = {{.context = machine,
                                        .access = count_store,
                                        .fault = note_fault,
                                        .divergence = note_divergence,
                                        .undefined_use = note_undefined,
                                        .print = keep_text}};
    machine->outcome = exec_device_launch(machine->device, &launch, observers);
    return true;
}
