// Tells whether a compiler that failed was stopped by the sources or by the machine.
#pragma once

#include "build/compile.h"

// `folder` is where it ran.
CompileStatus blame_compiler(const ProcessEnd *end, const char *folder);
