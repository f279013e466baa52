// Copies folders for students: no leftover of a build or an editor, no program, and no solution.
#pragma once

#include "base/walk.h"
#include "base/workspace.h"

typedef struct Copier Copier;

Copier *copier_create(const Workspace *workspace);
void copier_destroy(Copier *copier);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Copier, copier_destroy)

// Is asked of each file and folder.
typedef bool CopyFilter(const Entry *entry, const void *context);

// `wants` may be NULL. Fails at a file that is a copy of a solution.
bool copier_copy(const Copier *copier, const char *from, const char *to, CopyFilter *wants,
                 const void *context, GError **error);
