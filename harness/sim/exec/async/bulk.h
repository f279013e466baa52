// The copy engine's instructions, and st.async.
#pragma once

#include "sim/exec/state/run.h"

ExecHandler exec_bulk_copy, exec_store_async;
