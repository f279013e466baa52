// Times an exercise's solutions beside its peer and a copy, on a real GPU.
#pragma once

#include "course/exercise.h"
#include "grade/run/gpu.h"
#include "report/bench.h"

// Adds a row for each of the exercise's bench trials, and to `notes` (of char) what it left out.
// With `with_ladder`, its rungs are timed too. Fails if a program does not build, or gives a wrong
// output.
bool bench_exercise(const Workspace *workspace, const Exercise *exercise, const Gpu *gpu,
                    bool with_ladder, Bench *bench, GPtrArray *notes, GError **error);
