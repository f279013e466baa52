// Runs an exercise's cases under CMocka.
#pragma once

#include "grade/contract/cases.h"
#include "grade/judge/judge.h"

// What the cases find goes to the judge's evidence. CMocka's own report is not shown.
void cases_run(Judge *judge, CaseList cases);
