// Loads a chapter's cases, and runs them under CMocka.
#pragma once

#include "grade/chapter.h"
#include "grade/judge.h"

// The cases stay loaded for the life of the process.
const ChapterCases *cases_load(const Workspace *workspace, const Chapter *chapter, GError **error);

// What the cases find goes to the judge's evidence. CMocka's own report is not shown.
void cases_run(Judge *judge, CaseList cases);
