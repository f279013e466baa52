// The handles of the program's streams and events.
#pragma once

#include "sim/card/runtime/call.h"

typedef struct Handles {
    GHashTable *live;
    uint64_t made;
    bool must_be_destroyed; // otherwise one that is left is only worth a note
} Handles;

Handles *handles_create(void);
void handles_destroy(Handles *handles);
void handles_report_leaks(const Handles *handles, FindingLog *log);
// For one handle of any kind. `what` is such as "a graph".
void handles_report_leak(const Handles *handles, FindingLog *log, const char *what,
                         SimLocation created_at);
bool handles_event_is_recorded(const Handles *handles, uint64_t event);

// Fails the call, and returns NULL, if the handle is no stream.
Stream *call_stream(Call *call, uint64_t handle);
