// Decides which folders are chapters. A student may copy, break or delete anything in chapters/.
#pragma once

#include "base/workspace.h"

// The paths of the chapters' folders, in no order: those in the workspace's `share`, and any others
// in its `home`. `ours` has the names of the workbook's own.
GPtrArray *chapters_find_folders(const Workspace *workspace, const char *const *ours);
