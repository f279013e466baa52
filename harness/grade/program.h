// Builds a whole CUDA program and runs it once, on the user's terminal.
#pragma once

#include "build/build.h"
#include "grade/judge/evidence.h"
#include "grade/run/request.h"

typedef struct {
    const Workspace *workspace;
    Backend backend;
    const CardModel *card; // the simulated one
    bool unoptimised;
    const char *const *arguments;
    // For files, and not for a driver.
    const char *const *preparing; // see BuildSpec
    const char *standard;
    const char *architecture;       // NULL for the card's
    bool is_allowed[FINDING_KINDS]; // a finding of such a kind becomes a note
    // On the simulator. With no budget, a kernel may run for as long as it likes.
    uint64_t budget;
    bool renews_budget;    // at each sign of progress
    uint64_t memory_bytes; // 0 for all of the card's
    bool is_unchecked;     // of what kernels do, only bounds are checked
} ProgramOptions;

typedef struct {
    // Its findings, and on the simulator its launches. The verdict is `pass` if the program ran and
    // there are none, and `error` if it could not be run.
    Result *result;
    int exit_code; // the program's own
} ProgramEnd;

// Any .cu, .cpp and .c files, which one `main` is among.
ProgramEnd program_run_files(const ProgramOptions *options, const char *const *paths);

// An exercise's main.c, over the student's files or a solution.
ProgramEnd program_run_driver(const ProgramOptions *options, const Exercise *exercise,
                              SolutionKind solution);

// Only in a workbook built with the simulator.
ProcessEnd program_simulate(const ProgramOptions *options, const Build *build,
                            const char *const *argv, Evidence *evidence, Result *result);
