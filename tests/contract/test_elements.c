// Elements of every type, and what counts as equal to the oracle's.
#include "grade/judge/compare.h"

#include <math.h>

// cmocka.h needs these first.
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

typedef struct {
    float (*widen)(uint16_t);
    uint16_t (*narrow)(float);
    uint16_t infinity;
} Format;

static void narrow_formats_have_their_known_values(G_GNUC_UNUSED void **state)
{
    assert_true(half_to_float(0x3C00) == 1 && half_to_float(0xC000) == -2);
    assert_true(half_to_float(0x7BFF) == 65504 && half_to_float(0x0001) == 0x1p-24f);
    assert_true(bf16_to_float(0x3F80) == 1 && bf16_to_float(0x0001) == 0x1p-133f);
    assert_true(isinf(half_to_float(0x7C00)) && isnan(half_to_float(0x7C01)));
    assert_int_equal(half_from_float(65520), 0x7C00);
    assert_int_equal(half_from_float(-1e30f), 0xFC00);
    assert_int_equal(half_from_float(1e-30f), 0);
    assert_true(isnan(bf16_to_float(bf16_from_float(NAN))));
}

static void narrowing_rounds_to_the_nearest_and_then_to_even(G_GNUC_UNUSED void **state)
{
    const Format formats[] = {{half_to_float, half_from_float, 0x7C00},
                              {bf16_to_float, bf16_from_float, 0x7F80}};
    for (const Format *format = formats; format < formats + COUNT_OF(formats); format++) {
        for (uint16_t bits = 0; bits + 1 < format->infinity; bits++) {
            const float value = format->widen(bits);
            const float middle = value + (format->widen(bits + 1) - value) / 2;
            assert_int_equal(format->narrow(value), bits);
            assert_int_equal(format->narrow(-value), bits | 0x8000);
            assert_int_equal(format->narrow(nextafterf(middle, 0)), bits);
            assert_int_equal(format->narrow(middle), bits + bits % 2);
            assert_int_equal(format->narrow(nextafterf(middle, INFINITY)), bits + 1);
        }
    }
}

static bool is_right(Buffer buffer, const void *actual, const void *expected)
{
    buffer.role = ROLE_OUTPUT;
    buffer.width = 2;
    buffer.height = 1;
    return output_is_right(
        &(Comparison){.buffer = &buffer, .actual = actual, .expected = expected, .row_step = 1});
}

// The first elements differ a little, so that equal bytes decide nothing.
static bool float_is_right(float actual, float expected)
{
    const Buffer buffer = {.type = ELEMENT_F32, .tolerance = 0.01, .relative_tolerance = 0.001};
    return is_right(buffer, (const float[]){0.001f, actual}, (const float[]){0, expected});
}

static void floats_are_judged_by_both_tolerances(G_GNUC_UNUSED void **state)
{
    assert_true(float_is_right(1000.9f, 1000));
    assert_false(float_is_right(1001.1f, 1000));
    assert_false(float_is_right(0.02f, 0));
    assert_true(float_is_right(-INFINITY, -INFINITY));
    assert_false(float_is_right(INFINITY, -INFINITY));
    assert_false(float_is_right(-3e38f, -INFINITY));
    assert_false(float_is_right(INFINITY, 3e38f));
    assert_false(float_is_right(NAN, 1));
    assert_false(float_is_right(1, NAN));
    assert_true(float_is_right(-NAN, NAN));
}

static void wide_and_signed_elements_keep_every_digit(G_GNUC_UNUSED void **state)
{
    assert_false(is_right((Buffer){.type = ELEMENT_U64}, (const uint64_t[]){0, UINT64_MAX - 1},
                          (const uint64_t[]){0, UINT64_MAX}));
    assert_false(is_right((Buffer){.type = ELEMENT_F64}, (const double[]){0, 1 + 0x1p-52},
                          (const double[]){0, 1}));
    assert_true(is_right((Buffer){.type = ELEMENT_I8, .tolerance = 1}, (const int8_t[]){0, -1},
                         (const int8_t[]){0, 0}));
    assert_true(is_right((Buffer){.type = ELEMENT_F16}, (const uint16_t[]){0, 0x8000},
                         (const uint16_t[]){0, 0}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(narrow_formats_have_their_known_values),
        cmocka_unit_test(narrowing_rounds_to_the_nearest_and_then_to_even),
        cmocka_unit_test(floats_are_judged_by_both_tolerances),
        cmocka_unit_test(wide_and_signed_elements_keep_every_digit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
