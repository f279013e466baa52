// The textbook solution's counts, against which technique is judged.
#pragma once

#include "grade/stages.h"

typedef struct {
    SimCounts counted;
    SimCounts probe;
    uint64_t heaviest_call; // in warp instructions
} TextbookCounts;

// From the chapter's record, else from the cache, else by simulating the solution.
bool textbook_counts_load(const GradeRequest *request, const ChapterCases *cases,
                          TextbookCounts *counts, GError **error);
