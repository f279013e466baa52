// The findings that follow from how a call ended, whatever its output.
#pragma once

#include "grade/run/session.h"

bool call_is_unfinished(const CallReport *report);

// True for a CUDA error that is the machine's fault, such as code built for another card.
bool status_blames_machine(const CudaStatus *status);

// NULL if the call returned success and left no error behind.
Finding *finding_for_status(const Function *function, const Reply *reply);

// NULL unless the status is a call.c's way of saying that the contract was broken.
Finding *finding_for_broken_promise(const Function *function, const CudaStatus *returned);

// For a child that stopped answering through no fault of its code: says why. NULL for any other.
// The caller frees it.
char *fault_behind_lost_child(const ProcessEnd *end);

// For any other child that stopped answering. `subject` is what was running: "`grayscale`".
Finding *finding_for_lost_child(const char *subject, WaitStatus status, const ProcessEnd *end,
                                uint32_t seconds, Caps caps);

// Whether right code could show this if the machine refused it memory, a file or a descriptor.
bool shortage_can_cause(const Finding *finding);
