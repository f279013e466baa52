// Compares architectures.
#include "build/spec.h"

bool architecture_runs(const char *own, const char *least)
{
    char *suffix = NULL;
    const uint64_t needed = g_ascii_strtoull(least, &suffix, 10);
    const uint64_t present = g_ascii_strtoull(own, NULL, 10);
    // What an "a" adds, later cards do not have.
    return *suffix == 'a' ? present == needed : present >= needed;
}
