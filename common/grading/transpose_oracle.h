// transpose_trials.h as CMocka cases, for an instructor's transpose that has a chapter.ini.
#pragma once

#include "grading.h"

// An oracle has a second parameter in grading.h.
#define oracle(call) oracle(call, size_t row_step)
#define copied(call) copied(call, size_t row_step)
#define sides_swapped(call) sides_swapped(call, size_t row_step)
#define truncated(call) truncated(call, size_t row_step)
#define turned_16(call) turned_16(call, size_t row_step)
#define turned_32(call) turned_32(call, size_t row_step)
#define moved_16(call) moved_16(call, size_t row_step)
#define moved_32(call) moved_32(call, size_t row_step)
#include "transpose_trials.h"
#undef oracle
#undef copied
#undef sides_swapped
#undef truncated
#undef turned_16
#undef turned_32
#undef moved_16
#undef moved_32

static void check(void **state, int64_t width, int64_t height)
{
    check_trial(state, (Trial){&transpose, {width, height}});
}

#define TRANSPOSE_CASE_LIST(name, use)                                                             \
    static void name##_sizes(void **state)                                                         \
    {                                                                                              \
        for (size_t i = 0; i < COUNT_OF(trials); i++)                                              \
            if (trials[i].uses & (use))                                                            \
                check(state, trials[i].sizes[0], trials[i].sizes[1]);                              \
    }                                                                                              \
    static const struct CMUnitTest name[] = {cmocka_unit_test(name##_sizes)}

TRANSPOSE_CASE_LIST(small, SMALL);
TRANSPOSE_CASE_LIST(unoptimised, UNOPTIMISED);
TRANSPOSE_CASE_LIST(large, LARGE);

static const Trial extremes[] = {
    {&transpose, {32768, 1}},
    {&transpose, {1, 32768}},
    {&transpose, {32768, 8192}},
    {&transpose, {8192, 32768}},
};

// Everything in a ChapterCases but `bench`.
#define TRANSPOSE_CASES                                                                            \
    .small = LIST_OF(small), .unoptimised = LIST_OF(unoptimised), .large = LIST_OF(large),         \
    .counted = {&transpose, {256, 128}}, .probe = {&transpose, {4096, 4096}},                      \
    .timed = {&transpose, {8192, 4096}}, .extremes = LIST_OF(extremes)
