// Tests which of the host's bytes an experiment takes for unchanged copies of what it was shown.
#include "sim/card/decoy/twins.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { SIZE = 4096, ROW = 64 };

typedef struct {
    uint8_t shown[SIZE];
    uint8_t real[SIZE];
    Twins *twins;
} Fixture;

static int create_fixture(void **state)
{
    Fixture *fixture = *state = g_new(Fixture, 1);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t i = 0; i < SIZE; i++) {
        fixture->shown[i] = (uint8_t)g_rand_int(random);
        fixture->real[i] = (uint8_t)~fixture->shown[i];
    }
    // Zeros in the data must not make every cleared array look like a copy of it.
    memset(fixture->shown + SIZE / 2, 0, ROW);
    fixture->twins = twins_create();
    twins_add(fixture->twins, fixture->shown, fixture->real, SIZE);
    return 0;
}

static int destroy_fixture(void **state)
{
    twins_destroy(((Fixture *)*state)->twins);
    g_free(*state);
    return 0;
}

static void test_any_part_becomes_real(void **state)
{
    const Fixture *fixture = *state;
    static const size_t parts[][2] = {{0, SIZE}, {3000, 1000}, {7, 2500}, {100, 4}};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree uint8_t *bytes = g_memdup2(fixture->shown + parts[i][0], parts[i][1]);
        twins_translate(fixture->twins, bytes, parts[i][1], false);
        assert_memory_equal(bytes, fixture->real + parts[i][0], parts[i][1]);
    }
}

static void test_padded_rows_in_another_order(void **state)
{
    const Fixture *fixture = *state;
    enum { ROWS = 16, PITCH = ROW + 16, PADDING = 0xAB };
    uint8_t bytes[ROWS][PITCH];
    memset(bytes, PADDING, sizeof bytes);
    for (size_t row = 0; row < ROWS; row++)
        memcpy(bytes[row], fixture->shown + (ROWS - row) * ROW, ROW);
    twins_translate(fixture->twins, (uint8_t *)bytes, sizeof bytes, false);
    for (size_t row = 0; row < ROWS; row++) {
        assert_memory_equal(bytes[row], fixture->real + (ROWS - row) * ROW, ROW);
        assert_int_equal(bytes[row][ROW + 8], PADDING);
    }
}

static void test_the_hosts_own_work_stays(void **state)
{
    const Fixture *fixture = *state;
    uint8_t made[3][SIZE] = {0}; // zeros, a computation, and the words in reverse
    for (size_t i = 0; i < SIZE; i++) {
        made[1][i] = (uint8_t)(fixture->shown[i] * 3 + 1);
        made[2][i] = fixture->shown[SIZE - 4 - i / 4 * 4 + i % 4];
    }
    for (size_t i = 0; i < G_N_ELEMENTS(made); i++) {
        g_autofree uint8_t *bytes = g_memdup2(made[i], SIZE);
        twins_translate(fixture->twins, bytes, SIZE, false);
        assert_memory_equal(bytes, made[i], SIZE);
    }
}

static void test_spoiling_spares_copies(void **state)
{
    const Fixture *fixture = *state;
    uint8_t bytes[3 * ROW] = {0};
    memcpy(bytes + ROW, fixture->shown, ROW);
    twins_translate(fixture->twins, bytes, sizeof bytes, true);
    assert_int_not_equal(bytes[0], 0);
    assert_memory_equal(bytes + ROW, fixture->real, ROW);
    assert_int_not_equal(bytes[sizeof bytes - 1], 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_any_part_becomes_real),
        cmocka_unit_test(test_padded_rows_in_another_order),
        cmocka_unit_test(test_the_hosts_own_work_stays),
        cmocka_unit_test(test_spoiling_spares_copies),
    };
    return cmocka_run_group_tests(tests, create_fixture, destroy_fixture);
}
