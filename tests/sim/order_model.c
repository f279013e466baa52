// Each function here takes time in proportion to all the operations so far.
#include "order_model.h"

void model_clear(Model *model)
{
    for (uint32_t i = 0; i < model->count; i++)
        g_array_unref(model->operations[i].ranges);
}

void past_join(Past *past, const Past *other)
{
    for (size_t i = 0; i < MODEL_OPERATIONS; i++)
        past->has[i] |= other->has[i];
}

bool past_includes(const Past *past, const Past *other)
{
    for (size_t i = 0; i < MODEL_OPERATIONS; i++)
        if (other->has[i] && !past->has[i])
            return false;
    return true;
}

Past *model_mark(Model *model, uint32_t stream)
{
    Past *past = &model->streams[stream];
    past_join(past, &model->waited);
    for (uint32_t other = 0; other < MODEL_STREAMS; other++)
        if ((stream == 0 || other == 0) && model->is_blocking[stream] && model->is_blocking[other])
            past_join(past, &model->streams[other]);
    return past;
}

void model_host_waits(Model *model, const Past *past)
{
    past_join(&model->waited, past);
    past_join(&model->told, past);
}

static bool operation_writes(const ModelOperation *operation)
{
    return operation->class >= PLAIN_WRITE;
}

static bool operation_is_strong(const ModelOperation *operation)
{
    return operation->class == STRONG_READ || operation->class == STRONG_WRITE;
}

static bool touches(const ModelOperation *operation, ByteRange bytes)
{
    for (guint i = 0; i < operation->ranges->len; i++) {
        const ByteRange range = g_array_index(operation->ranges, ByteRange, i);
        if (range.begin < bytes.end && bytes.begin < range.end)
            return true;
    }
    return false;
}

static bool conflict(const ModelOperation *a, const ModelOperation *b)
{
    bool overlap = false;
    for (guint i = 0; i < a->ranges->len; i++)
        overlap |= touches(b, g_array_index(a->ranges, ByteRange, i));
    return overlap && (operation_writes(a) || operation_writes(b)) &&
           !(operation_is_strong(a) && operation_is_strong(b));
}

static bool are_alike(const ModelOperation *a, const ModelOperation *b)
{
    return a->stream == b->stream && a->class == b->class && a->ranges->len == b->ranges->len &&
           memcmp(a->ranges->data, b->ranges->data, a->ranges->len * sizeof(ByteRange)) == 0;
}

uint32_t model_issue(Model *model, ModelOperation operation)
{
    Past *past = model_mark(model, operation.stream);
    uint32_t lines = 0;
    operation.is_serial_copy = operation.is_copy;
    for (uint32_t i = 0; i < model->count; i++) {
        ModelOperation *earlier = &model->operations[i];
        earlier->is_superseded |= are_alike(earlier, &operation);
        if (past->has[i])
            continue;
        if (!earlier->is_superseded && conflict(earlier, &operation))
            lines |= 1U << earlier->line;
        if (earlier->is_copy && operation.is_copy && earlier->is_upload != operation.is_upload)
            earlier->is_serial_copy = operation.is_serial_copy = false;
    }
    past->has[model->count] = true;
    model->operations[model->count++] = operation;
    return lines;
}

static bool is_in_the_way(const Model *model, uint32_t number, ByteRange bytes, bool writes)
{
    const ModelOperation *operation = &model->operations[number];
    return !model->told.has[number] && !operation->is_superseded && !operation->is_reported &&
           (writes || operation_writes(operation)) && touches(operation, bytes);
}

uint32_t model_host_access(Model *model, uint64_t offset, bool writes)
{
    uint32_t lines = 0;
    for (uint32_t i = 0; i < model->count; i++) {
        if (is_in_the_way(model, i, (ByteRange){offset, offset + 1}, writes)) {
            model->operations[i].is_reported = true;
            lines |= 1U << model->operations[i].line;
        }
    }
    return lines;
}

bool model_forbids(const Model *model, ByteRange bytes, bool writes)
{
    for (uint32_t i = 0; i < model->count; i++)
        if (is_in_the_way(model, i, bytes, writes))
            return true;
    return false;
}

uint64_t model_serial_copies(const Model *model)
{
    uint64_t count = 0;
    for (uint32_t i = 0; i < model->count; i++)
        count += model->operations[i].is_serial_copy;
    return count;
}
