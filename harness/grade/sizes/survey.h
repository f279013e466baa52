// Finds the sizes at which a program's launches and copies change pattern. No kernel runs.
#pragma once

#include "grade/contract/cases.h"
#include "grade/judge/judge.h"

typedef struct {
    Trial trial; // just past the change
    char *news;  // a clause: "the grid's width of `sum` on line 9 stops growing, at 65,535"
} Change;

typedef struct {
    GArray *changes;   // of Change, the smallest first
    bool host_is_busy; // its host code works through whole arrays, so that no size is cheap
    char *limit;       // NULL, or the sizes past which the survey could not be afforded
    uint64_t steps;    // what it cost, in launches and copies
} Survey;

// Follows the way up to each of the contract's largest sizes.
Survey survey_make(const SessionSpec *spec, const Cases *cases);
void survey_clear(Survey *survey);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Survey, survey_clear)
