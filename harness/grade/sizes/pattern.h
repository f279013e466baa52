// The launches and copies of one call, and the ways in which two calls' can differ.
#pragma once

#include "grade/run/profile.h"

typedef enum {
    EXTENT_GRID_X,
    EXTENT_GRID_Y,
    EXTENT_GRID_Z,
    EXTENT_THREADS,
    EXTENT_BYTES, // of a copy, or of a block's shared memory
    EXTENT_KINDS,
} ExtentKind;

// All of one line's launches of one kernel, or all of its copies.
typedef struct {
    const char *name; // interned
    SimLocation where;
    bool is_launch;
    uint64_t count;
    uint64_t extents[EXTENT_KINDS]; // the largest of each
} Step;

typedef struct {
    bool has_failed;
    GArray *steps; // of Step
} Pattern;

// NULL stands for a call that failed.
Pattern *pattern_of(const Profile *profile);
void pattern_destroy(Pattern *pattern);

// 0 if the pattern has no such step.
uint64_t pattern_extent(const Pattern *pattern, const Step *step, ExtentKind kind);

// What happens anew in the call on more data, as a clause; NULL if it has only grown.
char *pattern_describe_change(const Pattern *smaller, const Pattern *larger);

// That an extent has come to its limit, as a clause.
char *step_describe_limit(const Step *step, ExtentKind kind);
