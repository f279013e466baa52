// Names the likely reason why an operation was not waited for.
#pragma once

#include "sim/card/streams/timeline.h"

// Adds a sentence to the finding, if there is a reason to give. `waiter` is the stream that should
// have waited, or NULL for the host.
void explain_missing_wait(SimFinding *finding, const Timeline *timeline, const Operation *earlier,
                          const Stream *waiter);
