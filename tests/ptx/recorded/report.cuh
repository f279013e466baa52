// What the recorded programs share: seeded numbers, and the two kinds of line that they print.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstdio>

__host__ __device__ inline uint64_t scramble(uint64_t seed)
{
    seed = (seed + 1) * 0x9e3779b97f4a7c15;
    seed = (seed ^ seed >> 30) * 0xbf58476d1ce4e5b9;
    seed = (seed ^ seed >> 27) * 0x94d049bb133111eb;
    return seed ^ seed >> 31;
}

// "name <tab> hash": must match exactly.
template <class T> void report_exact(const char *name, const T *values, size_t count)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++)
        hash = scramble(hash ^ (uint64_t)values[i]);
    printf("%s\t%08x\n", name, (unsigned)hash);
}

// "name <tab> relative absolute <tab> values": each may be off by either tolerance.
inline void report_close(const char *name, double relative, double absolute, const double *values,
                         size_t count)
{
    printf("%s\t%g %g\t", name, relative, absolute);
    for (size_t i = 0; i < count; i++) {
        if (std::isnan(values[i]))
            printf(" nan");
        else
            printf(" %.*g", relative < 1e-9 ? 17 : 9, values[i]);
    }
    printf("\n");
}
