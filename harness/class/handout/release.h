// The students' repository, which each release of a handout adds a commit to.
#pragma once

#include "class/handout/handout.h"

// Makes `folder` a git repository of the handout, or adds a commit to the one that is there. It
// keeps the exercises released before, which are among `all`. Returns a line that says what
// happened, which the caller frees.
char *handout_release(Handout handout, const GPtrArray *all, const char *folder, GError **error);
