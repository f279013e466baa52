// Puts many small programs in one file; the first argument picks one. See ../test_cases.c.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>

#define GID (blockIdx.x * blockDim.x + threadIdx.x)
#define CHECK(condition) ((condition) ? (void)0 : (printf("line %d is false\n", __LINE__), exit(1)))

struct Case {
    static inline Case *first;
    const char *name;
    void (*run)();
    Case *next;
    Case(const char *name, void (*run)()) noexcept : name(name), run(run), next(first)
    {
        first = this;
    }
};

#define CASE(name)                                                                                 \
    static void case_##name();                                                                     \
    static Case entry_##name(#name, case_##name);                                                  \
    static void case_##name()

// Zeroed device memory that frees itself.
struct Ints {
    int *d;
    explicit Ints(size_t count)
    {
        cudaMalloc(&d, count * sizeof *d);
        cudaMemset(d, 0, count * sizeof *d);
    }
    Ints(const Ints &) = delete;
    ~Ints()
    {
        cudaFree(d);
    }
    int operator[](size_t index) const
    {
        int value = -1;
        cudaMemcpy(&value, d + index, sizeof value, cudaMemcpyDeviceToHost);
        return value;
    }
};

static char **case_arguments;

int main(int, char **argv)
{
    case_arguments = argv + 2;
    for (const Case *entry = Case::first; entry; entry = entry->next) {
        if (strcmp(entry->name, argv[1]) == 0) {
            entry->run();
            return 0;
        }
    }
    return 2;
}
