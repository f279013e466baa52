// The rule that an output comes from the student's own kernels, computed from the input.
//
// Most calls settle it by what they launched and copied. One in which the host saw any of the data
// becomes a doubt, and sim_experiment.c settles those.
#pragma once

#include "course/policy.h"
#include "course/settings.h"
#include "grade/contract/workload.h"
#include "grade/run/profile.h"

typedef struct {
    Trial trial;
    bool host_saw_much;       // more than a count or a few totals
    bool data_went_by_copies; // from the host to the card, and not through mapped memory
    SimLocation where;        // the line that shows the host most
} Doubt;

typedef struct Origins {
    bool allows_libraries;
    bool allows_host_work; // in a function whose data starts or ends on the host
    double most_from_host; // a share of the output
    double most_seen;      // a share of the input
    GHashTable *movers;    // the library kernels that have been seen to fill or copy, by name
    GArray *doubts;        // of Doubt
    guint settled_doubts;  // the first so many
    bool has_seen_small;   // all of the small trials, whose doubts are settled
} Origins;

Origins origins_create(const Settings *settings, const Policy *policy);
void origins_clear(Origins *origins);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Origins, origins_clear)

// Whether kernels must work on this buffer. The other inputs, such as a filter's taps, are
// parameters, which the host may use as it likes.
bool origins_is_data(const Workload *workload, size_t index);

// These return NULL if nothing speaks against the call, as on a GPU, where `origins` is NULL.

// For any call, even one that was cut short.
Finding *origins_find_library(Origins *origins, const Workload *workload, const Profile *profile);

// Turns a call of cuBLAS or the like, which the simulator could not make, into work not done.
void origins_refuse_library_calls(const Origins *origins, const Workload *workload,
                                  GPtrArray *findings);

// For a call that ended well. `is_proven` if it ran with every check and its output was right.
Finding *origins_judge_call(Origins *origins, const Workload *workload, const Profile *profile,
                            bool is_proven);

Finding *origins_finding(const Workload *workload, const char *pattern, const char *detail);
