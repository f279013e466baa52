// Runs a launch under all the checkers and counters.
#pragma once

#include "sim/card.h"
#include "sim/check/log.h"
#include "sim/check/shadow.h"
#include "sim/check/tally.h"

// What lasts from one launch to the next. Its owner makes and frees the members.
typedef struct {
    const SimCardOptions *options;
    ExecDevice *device;
    Room *room;
    FindingLog *log;
    Tally *tally;
    uint64_t budget; // the whole call's
    SimDataFlow flow;
    GString *printed;     // by kernels, and not yet shown
    GHashTable *freed_at; // a freed allocation's address -> SimLocation
} Checks;

// The bytes of one global region that a launch touched in one way.
typedef struct {
    ExecRegion *region;
    AccessClass class;
    GArray *ranges; // ByteRange
    bool signals_host;
} Footprint;

// Runs the launch, and adds to the counts in `record`. Appends Footprints, whose ranges the caller
// frees. Returns the error that a real card would report at the next wait, or 0.
int checks_run(Checks *checks, const ExecLaunch *launch, SimLaunch *record, GArray *footprints,
               ExecOutcome *outcome);

// Bytes that are about to be used outside the card.
typedef struct {
    ExecRegion *region;
    const GArray *ranges;
    SimLocation where;
    const char *action; // "`cudaMemcpy` copies them to the host"
    bool may_be_unset;  // only values that a kernel copied from undefined ones are a fault
    bool has_padding;   // some unset bytes are expected
} Export;

// Reports undefined bytes among them.
void checks_export(Checks *checks, const Export *export);
