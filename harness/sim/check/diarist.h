// Keeps a call's journal of writes, so that a wrong output can be traced to its line.
#pragma once

#include "sim/check/watch.h"

// Drops the last call's journal.
void diarist_begin_call(Checks *checks, bool keeps_journal);

void diarist_add(Checks *checks, SimWrite write);

// Make one for each launch, in order.
ExecObserver diarist_observer(Watch *watch);
