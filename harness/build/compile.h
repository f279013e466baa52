// The tool runs behind a build.
#pragma once

#include "build/blame.h"
#include "build/spec.h"

typedef struct {
    CompileStatus status;
    char *output; // of the tool that failed; the caller frees it
} CompileEnd;

// Leaves the program in the build's scratch folder, which already holds the sources, the headers
// and the archives, and fills the build's `modules` and `warnings`.
CompileEnd compile_and_link(const BuildSpec *spec, Build *build);
