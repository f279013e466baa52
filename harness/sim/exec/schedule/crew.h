// Runs an unchecked launch on several of the host's cores, to the outcome that one would reach.
#pragma once

#include "sim/exec/state/run.h"

// The kernel's blocks must be independent.
ExecOutcome exec_crew_run(ExecDevice *device, const ExecLaunch *launch, ExecContext *kernel,
                          const ExecObserver *observers);
