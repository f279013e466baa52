// Reports the use of values that nothing gave.
#pragma once

#include "sim/check/watch.h"

ExecObserver undefined_observer(Watch *watch);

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
void undefined_check_export(Checks *checks, const Export *export);
