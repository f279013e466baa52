// The instructor's own decisions, in overrides.csv, which each run reads and none rewrites.
#pragma once

#include "class/intake/roster.h"

typedef struct {
    char *id;
    const Exercise *exercise;
    double mark; // NAN if the row only chooses a file
    char *file;  // which of two rivals to grade, or NULL
    char *reason;
    size_t line;
} Override;

// Returns an array of Override. Where there is no file, it writes one with just the header.
GPtrArray *overrides_read(const char *path, const GPtrArray *exercises, GError **error);

const Override *overrides_find(const GPtrArray *overrides, const Student *student,
                               const Exercise *exercise);

// Spells each id as the roster does. Refuses a row that names no student, or no file of theirs: a
// slip must not lose a decision.
bool overrides_check(GPtrArray *overrides, const GPtrArray *roster, GError **error);
