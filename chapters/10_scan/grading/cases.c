// Chapter 10's oracle and cases.
#include "grading.h"

enum { IN, OUT, SCRATCH };

static size_t describe(const int64_t *sizes, Buffer *buffers)
{
    const size_t n = (size_t)sizes[0];
    const size_t scratch = n / 16 + 1024; // the contract's SCAN_SCRATCH_COUNT
    buffers[IN] = (Buffer){"d_in", ROLE_INPUT, PLACE_DEVICE, ELEMENT_I32, n, 1, 0};
    buffers[OUT] = (Buffer){"d_out", ROLE_OUTPUT, PLACE_DEVICE, ELEMENT_I32, n, 1, 0};
    buffers[SCRATCH] =
        (Buffer){"d_scratch", ROLE_SCRATCH, PLACE_DEVICE, ELEMENT_I32, scratch, 1, 0};
    return 3;
}

// Of both signs, and wide enough that no bit of a total is spare for a flag.
static void fill(const Call *call, Random *random)
{
    const size_t n = (size_t)call->sizes[0];
    const int32_t bound = (int32_t)(INT32_MAX / (n + 1));
    random_ints(random, call->buffers[IN], n, -bound / 2, bound);
}

// An exclusive scan that starts afresh every `tile` elements.
static void scan_in_tiles(const Call *call, int64_t tile)
{
    const int32_t *in = call->buffers[IN];
    int32_t *out = call->buffers[OUT];
    const int64_t n = call->sizes[0];
    for (int64_t first = 0; first < n; first += tile) {
        int32_t running = 0;
        for (int64_t i = first; i < n && i - first < tile; i++) {
            out[i] = running;
            running += in[i];
        }
    }
}

static void oracle(const Call *call, size_t row_step)
{
    (void)row_step;
    scan_in_tiles(call, call->sizes[0]);
}

static void inclusive(const Call *call, size_t row_step)
{
    oracle(call, row_step);
    const int32_t *in = call->buffers[IN];
    int32_t *out = call->buffers[OUT];
    for (int64_t i = 0; i < call->sizes[0]; i++)
        out[i] += in[i];
}

// An oracle takes no parameter, so each usual size of tile needs a function of its own.
#define DEFINE_RESTART(tile)                                                                       \
    static void restart_##tile(const Call *call, size_t row_step)                                  \
    {                                                                                              \
        (void)row_step;                                                                            \
        scan_in_tiles(call, tile);                                                                 \
    }
#define MISSING_CARRY(tile)                                                                        \
    {"missing-carry", "The totals start again from 0 every " #tile " elements.",                   \
     "How does each group of " #tile " learn the sum of everything before it?", restart_##tile}

DEFINE_RESTART(32)
DEFINE_RESTART(128)
DEFINE_RESTART(256)
DEFINE_RESTART(512)
DEFINE_RESTART(1024)
DEFINE_RESTART(2048)
DEFINE_RESTART(4096)
DEFINE_RESTART(65536)

static const Mistake mistakes[] = {
    {"inclusive", "Each total includes its own element: this is an inclusive scan.",
     "Which elements belong in d_out[0]?", inclusive},
    MISSING_CARRY(32),
    MISSING_CARRY(128),
    MISSING_CARRY(256),
    MISSING_CARRY(512),
    MISSING_CARRY(1024),
    MISSING_CARRY(2048),
    MISSING_CARRY(4096),
    MISSING_CARRY(65536),
};

static const Function scan = {
    .name = "exclusive_scan",
    .size_names = {"n"},
    .describe = describe,
    .fill = fill,
    .oracle = oracle,
    .mistakes = mistakes,
    .mistake_count = COUNT_OF(mistakes),
};

static void check_lengths(void **state, const int64_t *lengths, size_t count)
{
    for (size_t i = 0; i < count; i++)
        check_trial(state, (Trial){&scan, {lengths[i]}});
}

static void within_a_warp(void **state)
{
    static const int64_t lengths[] = {0, 1, 2, 7};
    check_lengths(state, lengths, COUNT_OF(lengths));
}

static void carry_between_warps(void **state)
{
    static const int64_t lengths[] = {100, 256};
    check_lengths(state, lengths, COUNT_OF(lengths));
}

static void carry_between_tiles(void **state)
{
    static const int64_t lengths[] = {1025, 2048, 9003};
    check_lengths(state, lengths, COUNT_OF(lengths));
}

// With tiles of up to 256, the totals no longer fit in one. Larger tiles meet that only on a GPU.
static void more_than_256_tiles_of_256(void **state)
{
    check_trial(state, (Trial){&scan, {66001}});
}

static void two_tiles_unoptimised(void **state)
{
    check_trial(state, (Trial){&scan, {1027}});
}

// Just past the squares of 1024, 4096 and 8192, and a size that is whole tiles at every level.
static void totals_fill_many_tiles(void **state)
{
    static const int64_t lengths[] = {(1 << 20) + 1025, (1 << 24) + 4099, 1 << 25,
                                      (1 << 26) + 8195};
    check_lengths(state, lengths, COUNT_OF(lengths));
}

static const struct CMUnitTest small[] = {
    cmocka_unit_test(within_a_warp),
    cmocka_unit_test(carry_between_warps),
    cmocka_unit_test(carry_between_tiles),
    cmocka_unit_test(more_than_256_tiles_of_256),
};
static const struct CMUnitTest unoptimised[] = {cmocka_unit_test(two_tiles_unoptimised)};
static const struct CMUnitTest large[] = {cmocka_unit_test(totals_fill_many_tiles)};
static const Trial extremes[] = {{&scan, {1 << 28}}};
static const Trial bench[] = {{&scan, {1 << 28}}};

// The limits in chapter.ini are worked out for the counted size.
const ChapterCases chapter_cases = {
    .small = LIST_OF(small),
    .unoptimised = LIST_OF(unoptimised),
    .large = LIST_OF(large),
    .counted = {&scan, {1 << 16}},
    .probe = {&scan, {1 << 24}},
    .timed = {&scan, {1 << 25}},
    .bench = LIST_OF(bench),
    .extremes = LIST_OF(extremes),
};
