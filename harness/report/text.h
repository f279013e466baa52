// A result as text for a terminal.
#pragma once

#include "report/result.h"

#include <stdio.h>

typedef struct {
    bool colour;
    uint32_t columns;
} TextStyle;

// Follows NO_COLOR, and the terminal behind `stream` if there is one.
TextStyle text_style_for(FILE *stream);

// The caller frees what these return.
char *result_to_text(const Result *result, TextStyle style);
char *finding_to_text(const Result *result, const Finding *finding, TextStyle style);
