// One launch as the checkers see it, and each checker's entry points.
#pragma once

#include "sim/check/checks.h"

typedef struct Races Races;

// What one request costs.
typedef struct {
    uint32_t cost;
    uint32_t spread;
    uint32_t distinct; // addresses
} Service;

// A site's last request, since the next usually has the same shape.
typedef struct {
    ExecSite site;
    const ExecRegion *region;
    Service service;
    uint64_t offsets[SIM_WARP_LANES];
} RequestPattern;

enum { WATCH_PATTERNS = 128 };

typedef struct {
    Checks *checks;
    const ExecLaunch *launch;
    SimLaunch *record;
    size_t first_finding; // earlier ones in the log belong to other launches
    GArray *site_lines;   // for each site, 1 + its line's index in the tally, or 0
    Order order;
    Races *races;
    uint64_t reach; // the pages of global memory that it has used
    RequestPattern patterns[WATCH_PATTERNS];
    int error; // the cudaError_t of the fault that ended the launch
} Watch;

// The user's line for a site, or else the launch's.
SimLine *watch_line(Watch *watch, ExecSite site);

// "thread (1,0,0) of block (0,0,0)"
Phrase watch_thread(const Watch *watch, uint64_t block, uint32_t thread);
Phrase watch_lowest_thread(const Watch *watch, const ExecThreads *threads);

// bounds.c. Returns whether a real card might run on.
bool bounds_fault(Watch *watch, const ExecFault *fault);

// barriers.c
void barriers_divergence(Watch *watch, const ExecDivergence *divergence);

// undefined.c
void undefined_use(Watch *watch, const ExecUndefinedUse *use);

// flow.c: writes to inputs, and where data comes from.
void flow_access(Watch *watch, const ExecAccess *access);

// traffic.c: the counters.
void traffic_access(Watch *watch, const ExecAccess *access);
void traffic_executed(Watch *watch, ExecSite site, const ExecSiteCounts *counts);

// outcome.c: traps, assertions, the budget and what the interpreter lacks.
void outcome_report(Watch *watch, const ExecOutcome *outcome);

// races.c. Finishing reports the races, appends the footprints and frees the checker's state.
void races_start(Watch *watch);
void races_block_begin(Watch *watch, const ExecBlock *block);
void races_access(Watch *watch, const ExecAccess *access);
void races_finish(Watch *watch, GArray *footprints);
