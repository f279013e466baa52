// Keeps what the compilers made of some sources: the object files and the PTX. They depend on
// nothing of the grader's, so they outlast a change to it, and only the link is done again.
#pragma once

#include "build/spec.h"

// The key for the products of `commands` (of GStrv), or NULL if they are not to be kept. The caller
// frees it.
char *products_key(const BuildSpec *spec, const GPtrArray *commands);

// Puts the object files in the build's scratch folder, and fills its `modules` and `source_folder`.
bool products_restore(const Workspace *workspace, const char *key, Build *build);
void products_keep(const Workspace *workspace, const char *key, const Build *build);
