// Fences, and the commits and waits of copies. They change nothing, and only tell the observers.
#pragma once

#include "sim/exec/state/run.h"

ExecHandler exec_fence, exec_proxy_fence, exec_commit_copies, exec_wait_for_copies;
