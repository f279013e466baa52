// Who made an access, where in the code, and when. Only this file knows how that is packed.
#pragma once

#include "sim/exec/observer.h"

// 31 bits of time, 22 of site, a mark and 10 of thread number, so that stamps sort in the order
// that the accesses ran. 0 is no access. The block takes no bits, since the time tells whose turn
// it was; any other agent can be named in the same way.
typedef uint64_t Stamp;
enum { STAMP_MARK = 1 << 10, STAMP_SITE_SHIFT = 11, STAMP_TIME_SHIFT = 33 };
enum { STAMP_LAST_TIME = INT32_MAX };

static inline Stamp stamp_make(uint32_t time, ExecSite site, uint32_t thread)
{
    return (Stamp)time << STAMP_TIME_SHIFT | (Stamp)site << STAMP_SITE_SHIFT | thread;
}

// The same access by the thread that is this many lanes higher.
static inline Stamp stamp_along(Stamp stamp, uint32_t lanes)
{
    return stamp + lanes;
}

static inline uint32_t stamp_time(Stamp stamp)
{
    return (uint32_t)(stamp >> STAMP_TIME_SHIFT);
}

static inline ExecSite stamp_site(Stamp stamp)
{
    return (ExecSite)(stamp >> STAMP_SITE_SHIFT) % EXEC_MAX_SITES;
}

static inline uint32_t stamp_thread(Stamp stamp)
{
    return (uint32_t)stamp % STAMP_MARK;
}

static inline bool in_one_warp(uint32_t thread, uint32_t other)
{
    return (thread ^ other) < SIM_WARP_LANES;
}
