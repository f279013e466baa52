// Writes a small exercise that already works, for an author to edit.
#pragma once

#include "author/new_name.h"

// Writes each of the two that has a name, in the workspace's `home`, and adds to `paths` what it
// wrote. It replaces no file, and writes nothing if one is in the way. A lesson gains a section.
bool new_write(const Workspace *workspace, const NewName *chapter, const NewName *step,
               GPtrArray *paths, GError **error);
