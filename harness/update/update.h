// Brings a newer course into the student's folder, and keeps all of their work.
#pragma once

#include "base/workspace.h"

#include <stdio.h>

// `address` is a remote's name, a URL or a path; NULL means the one that was used before, or the
// usual one. A folder that `init` made gets the chapters of `exercises`. It tells
// on `out` what came and what was kept.
bool update_run(const Workspace *workspace, const GPtrArray *exercises, const char *address,
                FILE *out, GError **error);
