// Trials of new sizes keep to what an exercise's table shows to be allowed.
// cmocka.h needs these first.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "grade/sizes/ruler.h"

#include <cmocka.h>

enum { WIDTH, HEIGHT, RADIUS };
enum { SEED = 12, ROUNDS = 2000 };

static const Function filter = {.name = "filter", .size_names = {"width", "height", "radius"}};

// Widths are multiples of 4, and heights are powers of two.
static const Trial rows[] = {
    {.function = &filter, .sizes = {0, 0, 0}},
    {.function = &filter, .sizes = {12, 8, 3}},
    {.function = &filter, .sizes = {16384, 8192, 100}},
};
static const TrialList table = {rows, G_N_ELEMENTS(rows)};

static void scaling_keeps_each_sizes_kind(void **state G_GNUC_UNUSED)
{
    const Ruler ruler = ruler_for(table, &filter);
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    for (int round = 0; round < ROUNDS; round++) {
        const int64_t longest = g_rand_int_range(random, 1, 16385);
        const Grain grain = g_rand_boolean(random) ? GRAIN_ALIGNED : GRAIN_RAGGED;
        const Trial trial = ruler_scale(&ruler, rows[2], longest, grain);
        assert_in_range(trial.sizes[WIDTH], longest, MIN(longest + ALIGNED_LENGTH, 16384));
        assert_int_equal(trial.sizes[WIDTH] % (grain == GRAIN_ALIGNED ? ALIGNED_LENGTH : 4), 0);
        assert_in_range(trial.sizes[HEIGHT], 1, 8192);
        assert_int_equal(trial.sizes[HEIGHT] & (trial.sizes[HEIGHT] - 1), 0);
        assert_int_equal(trial.sizes[RADIUS], 100);
    }
}

static void a_free_length_is_made_odd(void **state G_GNUC_UNUSED)
{
    const Trial free_rows[] = {{.function = &filter, .sizes = {7, 1, 1}},
                               {.function = &filter, .sizes = {1 << 20, 1, 1}}};
    const Ruler ruler = ruler_for((TrialList){free_rows, 2}, &filter);
    assert_int_equal(ruler_scale(&ruler, free_rows[1], 4096, GRAIN_RAGGED).sizes[WIDTH], 4097);
    assert_int_equal(ruler_scale(&ruler, free_rows[1], 1 << 20, GRAIN_RAGGED).sizes[WIDTH],
                     (1 << 20) - 1);
}

static void halving_keeps_each_sizes_kind(void **state G_GNUC_UNUSED)
{
    const Ruler ruler = ruler_for(table, &filter);
    Trial trial = {.function = &filter, .sizes = {16380, 8192, 100}};
    int halvings = 0;
    while (ruler_halve(&ruler, &trial)) {
        assert_in_range(++halvings, 1, 64);
        assert_int_equal(trial.sizes[WIDTH] % 4, 0);
        assert_int_equal(trial.sizes[HEIGHT] & (trial.sizes[HEIGHT] - 1), 0);
        assert_int_equal(trial.sizes[RADIUS], 100);
    }
    assert_in_range(ruler_longest(&ruler, &trial), 1, 128);
}

static void with_no_table_nothing_changes(void **state G_GNUC_UNUSED)
{
    const Ruler ruler = ruler_for((TrialList){0}, &filter);
    Trial trial = rows[2];
    assert_int_equal(ruler_longest(&ruler, &trial), 0);
    assert_false(ruler_halve(&ruler, &trial));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scaling_keeps_each_sizes_kind),
        cmocka_unit_test(a_free_length_is_made_odd),
        cmocka_unit_test(halving_keeps_each_sizes_kind),
        cmocka_unit_test(with_no_table_nothing_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
