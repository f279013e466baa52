// Chapter 9's oracle and cases.
#include "grading.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { IN, BINS };
enum { LENGTH, KIND };
enum { BIN_COUNT = 256 };

// The second size is no argument of the contract. It picks the data, on which contention depends.
typedef enum {
    RANDOM,
    SMOOTH, // like a photograph: neighbours are nearly equal
    FLAT,   // all one value
    PHOTO,  // the bytes of the file that WORKBOOK_BENCH_PHOTO names, repeated; else SMOOTH
} DataKind;

static size_t describe(const int64_t *sizes, Buffer *buffers)
{
    const size_t n = (size_t)sizes[LENGTH];
    buffers[IN] = (Buffer){"d_in", ROLE_INPUT, PLACE_DEVICE, ELEMENT_U8, n, 1, 0};
    buffers[BINS] = (Buffer){"d_bins", ROLE_OUTPUT, PLACE_DEVICE, ELEMENT_U32, BIN_COUNT, 1, 0};
    return 2;
}

// Turns random bytes into a level that wanders slowly, under two bits of noise.
static void smooth_out(uint8_t *bytes, size_t n)
{
    enum { RUN = 64 };
    uint8_t level = n > 0 ? bytes[0] : 0;
    for (size_t i = 0; i < n; i++) {
        if (i % RUN == 0)
            level = (uint8_t)(level + bytes[i] / 4 % 3 - 1);
        bytes[i] = (uint8_t)(level + bytes[i] % 4);
    }
}

static bool repeat_photo(uint8_t *bytes, size_t n)
{
    const char *path = getenv("WORKBOOK_BENCH_PHOTO");
    if (path == NULL)
        return false;

    size_t length = 0;
    FILE *file = fopen(path, "rb");
    if (file != NULL) {
        length = fread(bytes, 1, n, file);
        fclose(file);
    }
    if (length == 0) {
        fprintf(stderr, "WORKBOOK_BENCH_PHOTO: cannot read %s; using made-up data.\n", path);
        return false;
    }
    for (size_t filled = length; filled < n; filled += length)
        memcpy(bytes + filled, bytes, n - filled < length ? n - filled : length);
    return true;
}

static void fill(const Call *call, Random *random)
{
    uint8_t *in = call->buffers[IN];
    const size_t n = (size_t)call->sizes[LENGTH];
    const DataKind kind = (DataKind)call->sizes[KIND];
    if (n == 0 || (kind == PHOTO && repeat_photo(in, n)))
        return;

    random_bytes(random, in, n);
    if (kind == FLAT)
        memset(in, in[0], n);
    else if (kind != RANDOM)
        smooth_out(in, n);
}

// Counts the bytes that fill whole groups, in counters that keep only the bits of `mask`. With no
// whole group it counts them all, so that empty bins are not blamed on the groups.
static void count(const Call *call, int64_t group, uint32_t mask)
{
    const uint8_t *in = call->buffers[IN];
    uint32_t *bins = call->buffers[BINS];
    const int64_t n = call->sizes[LENGTH];
    const int64_t end = n < group ? n : n - n % group;
    memset(bins, 0, BIN_COUNT * sizeof *bins);
    for (int64_t i = 0; i < end; i++)
        bins[in[i]] = (bins[in[i]] + 1) & mask;
}

static void oracle(const Call *call, size_t row_step)
{
    (void)row_step;
    count(call, 1, UINT32_MAX);
}

static void whole_words(const Call *call, size_t row_step)
{
    (void)row_step;
    count(call, 4, UINT32_MAX);
}

static void whole_vectors(const Call *call, size_t row_step)
{
    (void)row_step;
    count(call, 16, UINT32_MAX);
}

static void byte_counters(const Call *call, size_t row_step)
{
    (void)row_step;
    count(call, 1, UINT8_MAX);
}

static const Mistake mistakes[] = {
    {"tail-dropped", "The counts leave out the bytes after the last multiple of 4.",
     "Which thread counts the bytes that do not fill a word?", whole_words},
    {"tail-dropped", "The counts leave out the bytes after the last multiple of 16.",
     "Which thread counts the bytes that do not fill a vector?", whole_vectors},
    {"narrow-counter", "Each count is right but for a multiple of 256.",
     "How many bits does every variable that holds a count have?", byte_counters},
};

static const Function histogram = {
    .name = "histogram",
    .size_names = {"n", "data"},
    .describe = describe,
    .fill = fill,
    .oracle = oracle,
    .mistakes = mistakes,
    .mistake_count = COUNT_OF(mistakes),
};

static void check(void **state, int64_t n, DataKind kind)
{
    check_trial(state, (Trial){&histogram, {n, kind}});
}

static void no_bytes_clear_the_bins(void **state)
{
    check(state, 0, RANDOM);
}

static void fewer_bytes_than_bins(void **state)
{
    check(state, 1, RANDOM);
    check(state, 39, RANDOM);
}

static void every_bin_in_use(void **state)
{
    check(state, 4096, RANDOM);
}

static void all_bytes_equal(void **state)
{
    check(state, 5002, FLAT);
}

static void many_blocks(void **state)
{
    check(state, 17001, SMOOTH);
    check(state, 70003, RANDOM);
}

static void ragged_unoptimised(void **state)
{
    check(state, 301, RANDOM);
}

// One bin passes 2^24, where a count kept in a float stops growing.
static void millions_of_bytes(void **state)
{
    check(state, 1 << 25, SMOOTH);
    check(state, (1 << 25) + 5, FLAT);
    check(state, (1 << 26) + 3, RANDOM);
}

static const struct CMUnitTest small[] = {
    cmocka_unit_test(no_bytes_clear_the_bins),
    cmocka_unit_test(fewer_bytes_than_bins),
    cmocka_unit_test(every_bin_in_use),
    cmocka_unit_test(all_bytes_equal),
    cmocka_unit_test(many_blocks),
};
static const struct CMUnitTest unoptimised[] = {cmocka_unit_test(ragged_unoptimised)};
static const struct CMUnitTest large[] = {cmocka_unit_test(millions_of_bytes)};
static const Trial extremes[] = {{&histogram, {1 << 28, RANDOM}}};
static const Trial bench[] = {
    {&histogram, {1 << 28, RANDOM}},
    {&histogram, {1 << 28, PHOTO}},
    {&histogram, {1 << 28, FLAT}},
};

// The limits in chapter.ini are worked out for the counted size.
const ChapterCases chapter_cases = {
    .small = LIST_OF(small),
    .unoptimised = LIST_OF(unoptimised),
    .large = LIST_OF(large),
    .counted = {&histogram, {1 << 18, SMOOTH}},
    .probe = {&histogram, {1 << 24, RANDOM}},
    .timed = {&histogram, {1 << 26, SMOOTH}},
    .bench = LIST_OF(bench),
    .extremes = LIST_OF(extremes),
};
