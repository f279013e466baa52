// What a build is to make, and what it has made.
#pragma once

#include "base/process.h"
#include "base/scratch.h"
#include "base/workspace.h"
#include "report/result.h"

typedef struct {
    const Workspace *workspace;
    const Sandbox *sandbox;
    bool for_gpu;
    // Which device code to make. The simulator can run either with one program; a GPU takes one.
    bool optimised;
    bool unoptimised;
    // Of Source; those named *.c are C. Each text is compiled in the scratch folder under its name,
    // or, with `in_place`, each path is compiled where it is, beside the files that it includes.
    const GPtrArray *sources;
    bool in_place;
    const char *const *headers;     // paths of files to copy beside the sources
    const char *const *archives;    // paths of object files, and of static libraries to link whole
    const char *const *linking;     // more arguments for the linker
    uint32_t seconds;               // for each tool
    Caps caps;                      // likewise
    const char *prelude;            // CUDA to go before each CUDA source; may be NULL
    const char *least_architecture; // "80"; may be NULL
    bool
        is_cached; // what the compilers make is kept, by the sources, the headers and the toolchain
} BuildSpec;

// One CUDA file's device code, for the simulator.
typedef struct {
    char *id;
    char *optimised_ptx;
    char *unoptimised_ptx;
} Module;

typedef struct {
    Scratch *scratch;
    char *program;       // its path, in the scratch folder
    char *source_folder; // where the compiler saw the sources; an old one for a cached program
    GPtrArray *modules;  // of Module
} Build;

// True if a GPU of architecture `own` ("90") runs code that needs `least` ("80", "90a").
bool architecture_runs(const char *own, const char *least);
