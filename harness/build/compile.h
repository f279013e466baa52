// The command lines and the tool runs behind a build.
#pragma once

#include "build/build.h"

typedef enum {
    COMPILE_DONE,
    COMPILE_REFUSED,     // the sources are at fault; the output says how
    COMPILE_OUT_OF_TIME, // a tool ran past its limit
    COMPILE_PAST_CAP,    // it took too much memory or disk
    COMPILE_BROKEN,      // a tool could not do its work, whatever the sources
} CompileStatus;

typedef struct {
    CompileStatus status;
    char *output; // of the tool that failed; the caller frees it
} CompileEnd;

#define BUILD_PROGRAM_NAME "program"
#define STANDIN_NAME "libworkbook_standin.a"

// Leaves the program in the build's scratch folder, which already holds the sources, the headers
// and the archives, and fills the build's `modules`.
CompileEnd compile_and_link(const BuildSpec *spec, Build *build);
