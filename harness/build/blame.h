// Tells whether a compiler that failed was stopped by the sources or by the machine.
#pragma once

#include "base/process.h"

typedef enum {
    COMPILE_DONE,
    COMPILE_REFUSED,     // the sources are at fault; the output says how
    COMPILE_OUT_OF_TIME, // a tool ran past its limit
    COMPILE_PAST_CAP,    // it took too much memory or disk
    COMPILE_BROKEN,      // a tool could not do its work, whatever the sources
} CompileStatus;

// `folder` is where it ran.
CompileStatus blame_compiler(const ProcessEnd *end, const char *folder);
