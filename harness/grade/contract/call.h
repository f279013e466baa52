// Writes chapter_call for a contract, by matching its parameters' names with those in cases.c.
#pragma once

#include "course/exercise.h"
#include "trials.h"

// Returns C that calls each function of `table`. If the contract is in a stub and not in a header,
// `*prototypes` gets its declarations as CUDA. The caller frees both.
char *call_write(const Exercise *exercise, TrialList table, char **prototypes, GError **error);
