// Step 4a's oracle and trials.
#include "trials.h"

enum { SLICE = 256 };

static size_t describe(const int64_t *sizes, Buffer *buffers)
{
    buffers[0] = (Buffer){"d_data", ROLE_IN_PLACE, PLACE_DEVICE, ELEMENT_I32, (size_t)sizes[0], 1};
    return 1;
}

static void fill(const Call *call, Random *random)
{
    random_ints(random, call->buffers[0], (size_t)call->sizes[0], 1, 999999);
}

static void oracle(const Call *call)
{
    int32_t *data = call->buffers[0];
    const int64_t n = call->sizes[0];
    for (int64_t start = 0; start < n; start += SLICE) {
        const int64_t end = start + SLICE < n ? start + SLICE : n;
        for (int64_t low = start, high = end - 1; low < high; low++, high--) {
            const int32_t value = data[low];
            data[low] = data[high];
            data[high] = value;
        }
    }
}

static const Function reverse = {0, "reverse_slices", {"n"}, describe, fill, oracle};

const Trial trials[] = {
    {&reverse, {1}, SMALL},
    {&reverse, {256}, SMALL},
    {&reverse, {549}, SMALL | UNOPTIMISED | LAUNCHES_FAIL},
    {&reverse, {1 << 14}, SMALL | COUNTED},
    {&reverse, {(1 << 25) + 3}, LARGE | PROBE | TIMED},
    {&reverse, {1 << 28}, EXTREME},
};
