// The part that an access plays, and which parts race when nothing orders them.
//
// In PTX's memory model two unordered accesses race if one writes and either is plain. The model
// counts volatile as atomic, but volatile also gets used for data, where the answer then depends on
// who comes first. So those accesses race too unless they act as flags.
#pragma once

#include "sim/check/footprint.h"

typedef enum {
    ROLE_PLAIN_READ,
    ROLE_VOLATILE_DATA, // a volatile load whose value nothing checks
    ROLE_POLL,          // any other volatile or atomic read, a failed compare-and-swap among them
    ROLE_PLAIN_WRITE,
    ROLE_VOLATILE_WRITE,
    ROLE_BLIND_ATOMIC,   // an atomic store, or an update whose old value nothing checks
    ROLE_CHECKED_ATOMIC, // an update that tells its thread something, as a ticket or a lock does
    ROLE_COUNT,
} Role;

// Sets of roles.
enum {
    ALL_ROLES = (1 << ROLE_COUNT) - 1,
    READING_ROLES = (1 << ROLE_PLAIN_WRITE) - 1,
    WRITING_ROLES = ALL_ROLES & ~READING_ROLES,
    PLAIN_ROLES = 1 << ROLE_PLAIN_READ | 1 << ROLE_PLAIN_WRITE,
    STRONG_WRITING_ROLES = WRITING_ROLES & ~PLAIN_ROLES,
};

static inline bool role_writes(Role role)
{
    return role >= ROLE_PLAIN_WRITE;
}

static inline bool role_is_strong(Role role)
{
    return !(PLAIN_ROLES >> role & 1);
}

static inline uint32_t role_rivals(Role role)
{
    enum { DATA = PLAIN_ROLES | 1 << ROLE_VOLATILE_DATA };
    static const uint32_t rivals[ROLE_COUNT] = {
        [ROLE_PLAIN_READ] = WRITING_ROLES,
        [ROLE_VOLATILE_DATA] = WRITING_ROLES,
        [ROLE_POLL] = 1 << ROLE_PLAIN_WRITE,
        [ROLE_PLAIN_WRITE] = ALL_ROLES,
        [ROLE_VOLATILE_WRITE] = DATA | 1 << ROLE_VOLATILE_WRITE | 1 << ROLE_BLIND_ATOMIC,
        [ROLE_BLIND_ATOMIC] = DATA | 1 << ROLE_VOLATILE_WRITE,
        [ROLE_CHECKED_ATOMIC] = DATA,
    };
    return rivals[role];
}

static inline AccessClass role_class(Role role)
{
    if (role_is_strong(role))
        return role_writes(role) ? STRONG_WRITE : STRONG_READ;
    return role_writes(role) ? PLAIN_WRITE : PLAIN_READ;
}
