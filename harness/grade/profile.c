// What the simulator counted during one call.
#include "grade/profile.h"

void profile_destroy(Profile *profile)
{
    if (profile == NULL)
        return;
    g_array_unref(profile->launches);
    g_array_unref(profile->lines);
    g_free(profile);
}

uint64_t launch_blocks(const SimLaunch *launch)
{
    return (uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2];
}

uint64_t launch_threads(const SimLaunch *launch)
{
    return launch_blocks(launch) * launch->block[0] * launch->block[1] * launch->block[2];
}
