// Gives a region its shadow when a launch first comes to it.
#include "sim/check/races/visit.h"

Shadow *races_add_shadow(Races *races, ExecRegion *region)
{
    Shadow *shadow = shadow_create(region);
    if (!shadow)
        return NULL;
    g_ptr_array_add(races->shadows, shadow);
    // A kernel can come to new blocks from its own malloc without end.
    if (region->space == PTX_SPACE_GLOBAL && region->kind != EXEC_REGION_HEAP)
        shadow->reach = &races->reach;
    return shadow;
}
