// Work that is done in order, on a thread of its own, while its owner does something else.
#pragma once

#include <stdbool.h>

typedef struct Errands Errands;

// Without `in_background`, or if there is no thread to be had, the work is done by whoever first
// waits for it.
Errands *errands_create(bool in_background);

void errands_add(Errands *errands, void (*run)(void *data), void *data);

// Until all that was added is done. Any thread may wait.
void errands_wait(Errands *errands);

// Drops what has not begun, and waits for what has.
void errands_cancel(Errands *errands);

// A process that an errand started ends with the thread, which lasts until this.
void errands_destroy(Errands *errands);
