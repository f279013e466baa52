// What the simulator counted during one call.
#pragma once

#include "report/result.h"
#include "sim/card.h"

typedef struct {
    GArray *launches; // of SimLaunch, whose names are interned
    GArray *copies;   // of SimCopy, if only shapes were recorded
    GArray *lines;    // of SimLine
    SimSample sample;
    SimCounts total;
} Profile;

void profile_destroy(Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_destroy)

uint64_t launch_blocks(const SimLaunch *launch);
uint64_t launch_threads(const SimLaunch *launch);

// The most blocks in any launch. 0 for a NULL profile.
uint64_t profile_most_blocks(const Profile *profile);

// The line that stores most to the named buffer. None for a NULL profile, or if no line does.
SimLocation profile_find_writer(const Profile *profile, const char *buffer);

// A result names its sources without their folders.
const char *location_source_name(SimLocation where);

// Adds a site, unless the location is unknown.
void finding_add_location(Finding *finding, SimLocation where, const char *action);
