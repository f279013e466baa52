// The header of a chapter that has a chapter.ini, whose cases.c lists CMocka cases of its own in
// place of a table of trials. A new exercise includes trials.h.
#pragma once

#define ORACLES_TAKE_ROW_STEP
#include "trials.h"

// cmocka.h needs these first.
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

// For use in a CMocka case. Calls the student's function twice, with new data in the same buffers,
// and fails the case unless both calls were right and safe.
void check_trial(void **state, Trial trial);

typedef struct {
    const struct CMUnitTest *tests;
    size_t count;
} CaseList;

#define LIST_OF(array) {(array), COUNT_OF(array)}

// Each member is for the TrialUse of its name.
typedef struct {
    CaseList small;
    CaseList unoptimised;
    CaseList large;
    Trial counted;
    Trial probe;
    Trial timed;
    TrialList bench;
    TrialList extremes;
    TrialList failing; // only a table of trials has these
} ChapterCases;

// Defined by cases.c.
extern const ChapterCases chapter_cases;
