// The counts of tensor cores and the copy engine, beside what their shapes give on paper.
#include "simulation.h"

static uint64_t count_in(const Build *build, const char *name, SimCountKind kind)
{
    g_auto(Simulation) run = simulation_run(build, false, name);
    size_t count;
    const SimLaunch *launches = sim_card_launches(run.card, &count);
    assert_true(count > 0);
    return launches[count - 1].counts.of[kind];
}

static void test_products(void **state)
{
    (void)state;
    g_autoptr(Build) build = simulation_build("programs/products.cu", false);
    assert_int_equal(count_in(build, "fragments", SIM_COUNT_TENSOR_INSTRUCTIONS), 1);
    assert_int_equal(count_in(build, "fragments", SIM_COUNT_TENSOR_MULTIPLICATIONS), 16 * 16 * 16);
    assert_int_equal(count_in(build, "warpgroup", SIM_COUNT_TENSOR_INSTRUCTIONS), 4);
    assert_int_equal(count_in(build, "warpgroup", SIM_COUNT_TENSOR_MULTIPLICATIONS), 64 * 8 * 16);
    assert_int_equal(count_in(build, "tiles", SIM_COUNT_SHARED_LOAD_REQUESTS), 1);
    assert_int_equal(count_in(build, "tiles", SIM_COUNT_SHARED_LOAD_WAVEFRONTS), 1);
    assert_int_equal(count_in(build, "tiles_in_the_same_banks", SIM_COUNT_SHARED_LOAD_WAVEFRONTS),
                     8);
}

static void test_bulk_copies(void **state)
{
    (void)state;
    g_autoptr(Build) build = simulation_build("programs/stages.cu", false);
    assert_int_equal(count_in(build, "loads", SIM_COUNT_BULK_BYTES), 3 * 256);
    assert_int_equal(count_in(build, "loads", SIM_COUNT_GLOBAL_LOAD_BYTES), 3 * 256);
    assert_int_equal(count_in(build, "stores", SIM_COUNT_GLOBAL_STORE_BYTES), 256);
    assert_int_equal(count_in(build, "map_fills_past_its_edge", SIM_COUNT_BULK_BYTES), 128);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_products),
        cmocka_unit_test(test_bulk_copies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
