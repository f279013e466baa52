// nvcc's warnings about the user's own lines.
#pragma once

#include "report/result.h"

typedef struct {
    char *file; // the name of one of the sources
    uint32_t line;
    uint32_t number; // nvcc's, or 0
    char *words;
} Warning;

// An array of Warning.
GPtrArray *warnings_create(void);

// Adds each warning that names a line of `sources` (of Source), once.
void warnings_from_build_output(const char *output, const GPtrArray *sources, GPtrArray *warnings);

bool warning_is_of_missing_return(const Warning *warning);

// Drops the warnings that something is unused, where `stub` came with that very line.
void warnings_excuse_stub(GPtrArray *warnings, const Source *source, const char *stub);

// Adds them to a concluded result's notes, and rewords the findings that they explain.
void warnings_report(const GPtrArray *warnings, Result *result);
