// What a function does with the values that it reads. A read that nothing checks waits for nothing:
// the thread goes on in the same way whether or not the others have run.
#pragma once

#include "sim/ptx/code.h"

typedef enum {
    USE_DATA,    // at most it goes into a result
    USE_ADDRESS, // it picks what is accessed
    USE_CHECKED, // it decides a branch, or goes where it cannot be followed
} ValueUse;

// The most that is made of each register's value, given what is made of the value that the function
// returns: a ValueUse in each byte. The caller frees it.
uint8_t *uses_find(const PtxFunction *function, ValueUse of_returned);

// What is made of the value that the call at this index returns.
ValueUse uses_of_call(const uint8_t *uses, const PtxBody *body, uint32_t index);

// The most that is made of any of the results of an instruction from the body's `unshared`.
ValueUse uses_of_results(const uint8_t *uses, const PtxInstruction *instruction);
