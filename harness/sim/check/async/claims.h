// Compares each access and each new task with the tasks that have used its bytes.
#pragma once

#include "sim/check/async/state.h"

void claims_check_access(Async *async, const ExecAccess *access);
void claims_check_task(Async *async, const ExecTask *event, const Task *task);
