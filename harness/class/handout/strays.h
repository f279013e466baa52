// Keeps an instructor's notes, marks and drafts out of a handout.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Removes from a staged chapter's `folder` each file that is none of an exercise's parts, and that
// no file which stays names. It tells the instructor of each on stderr.
bool strays_remove(const char *folder, GError **error);
