// Results for the renderers' tests, and assertions about text.
#pragma once

// cmocka.h needs these first.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "report/result.h"

// The caller destroys what these return.
Result *sample_result(Verdict verdict);
Result *sample_race(void);
Result *sample_wrong_output(void);

// A `slow` result whose finding is a warp of 4-byte accesses, `stride` bytes apart.
Result *sample_strided(bool is_shared, uint64_t stride);

// A result that has `text` in every place where a student's words can appear.
Result *sample_filled_with(const char *text);

WarpPicture strided_picture(bool is_shared, uint32_t access_bytes, uint64_t stride);

void assert_contains(const char *text, const char *part);
void assert_lacks(const char *text, const char *part);
