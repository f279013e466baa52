// Finds the word that was meant.
#pragma once

// The one of `words` (ended by NULL) that a slip or two of the keyboard turns into `typed`, or
// NULL.
const char *spelling_nearest(const char *typed, const char *const *words);
