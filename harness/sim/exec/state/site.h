// Numbers the sites: each instruction of a function, once for each chain of calls that reaches it.
#pragma once

#include "sim/exec/state/run.h"

#define EXEC_PROGRAM_TOO_LARGE "a program with over 2 GiB of variables or 4 million instructions"

typedef struct ExecSites ExecSites;

ExecSites *exec_sites_create(void);
void exec_sites_destroy(ExecSites *sites);

// The context in which a call runs a function that has a body; with no caller, a kernel's. A
// recursive call shares the context of the outer one. NULL past the limits on sites and variables.
ExecContext *exec_context(ExecDevice *device, ExecContext *caller, const PtxInstruction *call,
                          const PtxFunction *function);

// For when the shared arrays have moved.
void exec_refresh_constants(ExecDevice *device);

const ExecContext *exec_site_context(const ExecDevice *device, ExecSite site);
const PtxLine *exec_site_line(const ExecDevice *device, ExecSite site);

// Tells the observers what each site did in this launch, and clears the tallies.
void exec_report_tallies(ExecRun *run);
