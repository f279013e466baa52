// A `git pull` that stopped at a conflict.
#pragma once

#include "update/snapshot.h"

#include <stdio.h>

// If a merge or a rebase onto the course, or a `git stash pop`, is half done, gives the student
// their files and their branch back, and keeps what they have edited since. `newer` is the course,
// at `commit`. Fails, and changes nothing, if git is in the middle of anything else.
bool pull_back_out(const char *home, const char *commit, Snapshot *newer, FILE *out,
                   GError **error);
