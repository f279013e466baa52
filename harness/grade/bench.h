// Times a chapter's solutions beside its peer and a copy, on a real GPU.
#pragma once

#include "grade/chapter.h"
#include "grade/gpu.h"
#include "report/bench.h"

// Adds a row for each of the chapter's bench trials, and to `notes` (of char) what it left out.
// Fails if a solution does not build, or gives a wrong output.
bool bench_chapter(const Workspace *workspace, const Chapter *chapter, const Gpu *gpu, Bench *bench,
                   GPtrArray *notes, GError **error);
