// What a build is to make, and what it has made.
#pragma once

#include "base/process.h"
#include "base/scratch.h"
#include "base/workspace.h"
#include "report/result.h"
#include "sim/model/cards.h"

typedef struct {
    const Workspace *workspace;
    const Sandbox *sandbox;
    bool for_gpu;
    // Which device code to make. The simulator can run either with one program; a GPU takes one.
    bool optimised;
    bool unoptimised;
    // Of Source; those named *.c are C, and *.cpp are C++ if they hold no CUDA. Each text is
    // compiled in the scratch folder under its name, or, with `in_place`, each path is compiled
    // where it is, beside the files that it includes.
    const GPtrArray *sources;
    bool in_place;
    const char *const *headers;   // paths of files to copy beside the sources
    const char *const *archives;  // paths of object files, and of static libraries to link whole
    const char *const *linking;   // more arguments for the linker
    uint32_t seconds;             // for each tool
    Caps caps;                    // likewise
    const char *prelude;          // CUDA to go before each CUDA source; may be NULL
    const char *const *preparing; // -I, -D and -U, for every source; may be NULL
    const char *standard;         // of C++; NULL for c++17
    // The simulator's code is for this card. A GPU's is for the toolchain's architecture, unless it
    // needs what only this card's has.
    CardModel card;
    bool needs_exact_card;
    bool serves_blas; // on the simulator, cuBLAS's common calls are worked out on the host
    bool is_cached;   // what the compilers make is kept, by the sources, headers and toolchain
} BuildSpec;

// One CUDA file's device code, for the simulator.
typedef struct {
    char *id;
    char *optimised_ptx;
    char *unoptimised_ptx;
    char *resources; // what `ptxas -v` printed for the optimised code
} Module;

typedef struct {
    Scratch *scratch;
    char *program; // its path, in the scratch folder
    CardModel card;
    char **library_folders; // any other source is the user's
    GPtrArray *modules;     // of Module
    GPtrArray *warnings;    // of Warning: about the sources' own lines
} Build;
