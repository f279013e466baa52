// What `workbook check` says, as lines of text. A problem starts at the margin, as "FILE:LINE: what
// is wrong", so that an editor can jump to it; every other remark is indented.
#pragma once

#include <glib.h>

typedef enum {
    REMARK_HOLDS,
    REMARK_NOTE,
    REMARK_UNCHECKED, // there is nothing to check it with, or it waits on a problem
    REMARK_UNJUDGED,  // this machine tried, and could not tell
    REMARK_PROBLEM,
    REMARK_KINDS,
} RemarkKind;

// The lines after the first are indented further, as its detail.
void remark(GString *remarks, RemarkKind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

// A problem in words that start with a file's path. Without a line, it is given the first.
void remark_fault(GString *remarks, const char *fault);

// Adds the number of each kind to `counts`.
void remarks_count(const char *remarks, unsigned counts[REMARK_KINDS]);
