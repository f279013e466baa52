// Runs an exercise's cases under CMocka.
#pragma once

#include "grade/contract/cases.h"
#include "grade/judge/judge.h"

// The grader's fault when an exercise's own code crashes, or fails an assertion.
#define CASES_BROKE "one of the exercise's own cases broke; set WORKBOOK_SHOW_CMOCKA=1 to see which"

// What the cases find goes to the judge's evidence. CMocka's own report is not shown.
void cases_run(Judge *judge, CaseList cases);

// Of Trial: those that the cases would run. They last as long as `owner`.
GArray *cases_list_trials(const Cases *owner, CaseList cases);
