// The places where data passes between the host and the kernels, during an experiment.
#pragma once

#include "sim/card/memory/child_memory.h"
#include "sim/decoy.h"

// A copy has just brought these bytes of the card's to the child's `address`.
void decoy_download(SimDecoy *decoy, const Child *child, uint64_t address, const uint8_t *real,
                    size_t size);

// Around a launch, for the memory that both sides can reach. `footprints` are the launch's, and
// what it wrote to registered memory has yet to be sent to the child.
void decoy_begin_launch(SimDecoy *decoy, const Child *child);
void decoy_end_launch(SimDecoy *decoy, const Child *child, const GArray *footprints);
