// Counts what one launch does, for its record and for each line.
#pragma once

#include "sim/count/tally.h"
#include "sim/exec/device.h"

typedef struct Traffic Traffic;

// Each block that runs is counted `weight` times.
Traffic *traffic_create(Tally *tally, const ExecDevice *device, SimLaunch *record, uint64_t weight);
// The counts are complete only after this.
void traffic_destroy(Traffic *traffic);
ExecObserver traffic_observer(Traffic *traffic);
