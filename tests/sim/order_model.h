// The rules of order between streams, by the plainest method: every operation keeps a flag for
// every earlier one, and every new use is compared with all the others.
#pragma once

#include "sim/check/footprint.h"

enum { MODEL_OPERATIONS = 400, MODEL_STREAMS = 12, MODEL_EVENTS = 4, MODEL_LINES = 6 };

// Which operations come before something.
typedef struct {
    bool has[MODEL_OPERATIONS];
} Past;

typedef struct {
    uint32_t stream;
    uint32_t line;
    AccessClass class;
    GArray *ranges; // ByteRange
    bool is_superseded;
    bool is_reported; // as a race with the host
    bool is_upload;
    bool is_serial_copy;
    bool is_copy;
} ModelOperation;

typedef struct {
    ModelOperation operations[MODEL_OPERATIONS];
    uint32_t count;
    bool is_blocking[MODEL_STREAMS];
    Past streams[MODEL_STREAMS];
    Past events[MODEL_EVENTS];
    Past waited;
    Past told;
} Model;

void model_clear(Model *model);
void past_join(Past *past, const Past *other);
bool past_includes(const Past *past, const Past *other);

// The stream's past, as anything issued to it now would have it.
Past *model_mark(Model *model, uint32_t stream);
void model_host_waits(Model *model, const Past *past);

// Takes the ranges. Like the next, it returns a bit for each line that the access races with.
uint32_t model_issue(Model *model, ModelOperation operation);
uint32_t model_host_access(Model *model, uint64_t offset, bool writes);

// Whether the host may not yet read, or write, some of these bytes.
bool model_forbids(const Model *model, ByteRange bytes, bool writes);
uint64_t model_serial_copies(const Model *model);
