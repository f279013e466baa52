// The usual complaints of nvcc, ptxas, nvlink and the linker, each with its meaning.
#pragma once

// The expressions are GRegex patterns. In `source`, `headline` and `next`, \1 stands for the first
// group of `words`, with any C++ mangling undone.
typedef struct {
    const char *pattern; // the finding's
    const char *words;   // matches the tool's message
    // Optional. The entry applies only if this matches the line that the tool blamed or, where it
    // blamed none, the sources. That match is then the place to blame.
    const char *source;
    const char *headline;
    const char *why;
    const char *next;
} BuildError;

// The first entry that fits applies. A NULL pattern ends the list.
extern const BuildError build_errors[];
