// Confines each process that compiles or runs a student's code.
#pragma once

#include "base/process.h"
#include "base/scratch.h"
#include "course/course.h"

typedef enum {
    ISOLATION_BUBBLEWRAP,
    ISOLATION_OTHER_USER, // for root, where namespaces are refused: files' modes do the hiding
    ISOLATION_NONE,       // resource limits only
} Isolation;

enum { SANDBOX_MAX_PROCESSES = 128 };

typedef struct Confinement Confinement;

// `secrets` are paths to hide, besides the workbook's own, should they lie among the system's.
Confinement *confinement_create(const Workspace *workspace, Isolation isolation,
                                Allowance allowance, const char *const *secrets);
void confinement_destroy(Confinement *confinement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Confinement, confinement_destroy)

// A folder for one submission, in a place that the confined user can reach.
Scratch *confinement_scratch(const Confinement *confinement, GError **error);

// The sandbox for a process that grades one submission, with every folder of it below `scratch`.
// From its first run on a GPU until `confinement` is destroyed, it holds the machine's card lock.
Sandbox confinement_sandbox(Confinement *confinement, const Scratch *scratch);

// Compiles a trivial file in the sandbox, so that a broken one is never a student's fault.
bool confinement_probe(Confinement *confinement, GError **error);
