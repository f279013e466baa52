// What all the checkers share: the findings, and the launch that they are watching.
#pragma once

#include "sim/card.h"
#include "sim/check/log.h"
#include "sim/journal.h"

// What lasts from one launch to the next. Its owner makes and frees the members.
typedef struct {
    ExecDevice *device;
    FindingLog *log;
    const char *program_folder;
    uint64_t budget;      // the whole call's
    GHashTable *freed_at; // a freed allocation's address -> SimLocation
    SimJournal journal;
    uint32_t journal_launches; // begun in this call
} Checks;

// One launch. It is the context of each observer that keeps no state of its own.
typedef struct {
    Checks *checks;
    const ExecLaunch *launch;
    const SimLaunch *record;
    int error; // the cudaError_t that a real card would report at the next wait, or 0
} Watch;

// The user's line for a site, or else the launch's.
SimLocation watch_where(const Watch *watch, ExecSite site);

// "thread (1,0,0) of block (0,0,0)"
Phrase watch_thread(const Watch *watch, uint64_t block, uint32_t thread);
Phrase watch_lowest_thread(const Watch *watch, const ExecThreads *threads);

// Adds a site to a finding. Inline assembly is often wrapped in a function that serves many lines,
// so this says which of them called it.
void watch_add_site(const Watch *watch, SimFinding *finding, ExecSite site, Phrase action);

// "the mbarrier at byte 8 of `full`"
Phrase phrase_mbarrier(const ExecMbarrier *barrier);

// What happens at its `init_site`.
Phrase phrase_set_up(const ExecMbarrier *barrier);
