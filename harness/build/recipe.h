// How the sources are compiled: for which architecture, and with what.
#pragma once

#include "build/spec.h"

typedef struct {
    const BuildSpec *spec;
    const char *architecture;
    bool is_relocatable; // it can cost speed and registers, so only where it is needed
    // Each of these makes nvcc read many more of the C++ library's headers, four times over.
    bool has_device_lambdas;
    bool has_special_functions; // std::beta and its kind
    bool has_missing_functions; // which a file of their own defines
} Recipe;

bool source_is_c(const Source *source);
bool source_is_cpp(const Source *source);
bool source_is_cuda(const Source *source);

// Whether a regular expression matches the text of any of `sources` (of Source).
bool sources_match(const GPtrArray *sources, const char *pattern);

// Leaves out what the sources show no sign of needing, which halves nvcc's time.
Recipe recipe_lean(const BuildSpec *spec);

// Adds all that was left out, after the compiler's `refusal`. False if there was nothing.
bool recipe_widen(Recipe *recipe, const char *refusal);
