// The command lines and the tool runs behind a build.
#pragma once

#include "build/blame.h"
#include "build/spec.h"

typedef struct {
    CompileStatus status;
    char *output; // of the tool that failed; the caller frees it
} CompileEnd;

#define BUILD_PROGRAM_NAME "program"
#define STANDIN_NAME "libworkbook_standin.a"

// Leaves the program in the build's scratch folder, which already holds the sources, the headers
// and the archives, and fills the build's `modules`.
CompileEnd compile_and_link(const BuildSpec *spec, Build *build);
