// Builds a test's CUDA program once, and runs it on fresh cards.
#pragma once

// cmocka.h needs these first.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "build/build.h"
#include "sim/card.h"

#include <cmocka.h>

#define SIM_TESTS_DIR SOURCE_DIR "/tests/sim"

enum { TEST_BUDGET = 3000000, TEST_PATIENCE_MS = 60000 };

// `name` is relative to tests/sim. Fails the test if the program does not build.
Build *simulation_build(const char *name, bool also_unoptimised);

typedef struct {
    SimCard *card;
    Process *process;
    Patience patience;
    SimServeStatus status;
    ProcessEnd end;
} Simulation;

// Makes the card and begins a call. The caller may add buffers before it starts the child.
Simulation simulation_create(const Build *build, bool unoptimised, bool shapes_only);
// `arguments` are separated by spaces.
void simulation_start(Simulation *simulation, const Build *build, const char *arguments);
// Serves the child until it ends, or until it prints if that is asked for.
void simulation_serve(Simulation *simulation, bool until_output);
void simulation_finish(Simulation *simulation);
void simulation_clear(Simulation *simulation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Simulation, simulation_clear)

// Starts, serves and finishes, and ends the call with a check for leaks.
void simulation_complete(Simulation *simulation, const Build *build, const char *arguments);
// The same on a new card.
Simulation simulation_run(const Build *build, bool unoptimised, const char *arguments);

// "race/shared", or "leak" where there is no variety. The caller frees it.
char *finding_label(const SimFinding *finding);
void print_findings(const SimCard *card);
