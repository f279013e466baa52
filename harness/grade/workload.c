// The grader's own copy of one trial's arrays.
#include "grade/workload.h"

#include <string.h>

// As floats and as integers, both are far from any right answer.
enum { FIRST_POISON = 0xCD, SECOND_POISON = 0x7B };

size_t element_bytes(ElementType type)
{
    return type == ELEMENT_U8 ? sizeof(uint8_t) : sizeof(uint32_t);
}

size_t buffer_bytes(const Buffer *buffer)
{
    return buffer->width * buffer->height * element_bytes(buffer->type);
}

Workload workload_describe(Trial trial)
{
    const Function *function = trial.function;
    Workload workload = {.trial = trial, .reference.function = function->id, .row_step = 1};
    memcpy(workload.reference.sizes, trial.sizes, sizeof trial.sizes);
    workload.buffer_count = function->describe(trial.sizes, workload.buffers);
    g_assert(workload.buffer_count <= MAX_BUFFERS);
    if (function->row_step != NULL)
        workload.row_step = MAX(1, function->row_step(trial.sizes));
    return workload;
}

void workload_fill(Workload *workload, Random *random)
{
    for (size_t i = 0; i < workload->buffer_count; i++)
        if (workload->reference.buffers[i] == NULL)
            workload->reference.buffers[i] = g_malloc0(MAX(1, buffer_bytes(&workload->buffers[i])));
    workload->poison = workload->poison == FIRST_POISON ? SECOND_POISON : FIRST_POISON;
    if (workload->trial.function->fill != NULL)
        workload->trial.function->fill(&workload->reference, random);
    workload->trial.function->oracle(&workload->reference, workload->row_step);
}

void workload_clear(Workload *workload)
{
    for (size_t i = 0; i < workload->buffer_count; i++)
        g_clear_pointer(&workload->reference.buffers[i], g_free);
}

uint64_t workload_bytes(const Workload *workload, BufferRole role)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < workload->buffer_count; i++)
        if (workload->buffers[i].role == role)
            bytes += buffer_bytes(&workload->buffers[i]);
    return bytes;
}

uint64_t workload_device_bytes(const Workload *workload)
{
    // A function that takes ordinary host arrays has to make device copies of them.
    uint64_t bytes = 0;
    for (size_t i = 0; i < workload->buffer_count; i++)
        if (workload->buffers[i].place != PLACE_PINNED)
            bytes += buffer_bytes(&workload->buffers[i]);
    return bytes;
}

uint64_t workload_largest_bytes(const Workload *workload)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < workload->buffer_count; i++)
        if (workload->buffers[i].role != ROLE_SCRATCH)
            bytes = MAX(bytes, buffer_bytes(&workload->buffers[i]));
    return bytes;
}

char *trial_describe(const Trial *trial)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < MAX_SIZES && trial->function->size_names[i] != NULL; i++)
        g_string_append_printf(text, "%s%s %" G_GINT64_FORMAT, i > 0 ? ", " : "",
                               trial->function->size_names[i], trial->sizes[i]);
    return g_string_free(text, FALSE);
}
