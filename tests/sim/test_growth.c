// Counts the steps that the card takes to order the work of programs/growth.cu, at two sizes.
// tests/bench/growth.sh measures the time.
#include "simulation.h"

#include "sim/card/runtime/runtime.h"

#include <inttypes.h>

static int build_program(void **state)
{
    *state = simulation_build("programs/growth.cu", false);
    return 0;
}

static int destroy_program(void **state)
{
    build_destroy(*state);
    return 0;
}

static uint64_t work_of(const Build *build, const char *shape, unsigned count)
{
    g_autofree char *arguments = g_strdup_printf("%s %u", shape, count);
    g_auto(Simulation) run = simulation_run(build, false, arguments);
    size_t findings;
    sim_card_findings(run.card, &findings);
    print_findings(run.card);
    assert_int_equal(findings, 0);
    assert_null(sim_card_machine_fault(run.card));
    assert_int_equal(run.end.exit_code, 0);
    return run.card->timeline.work;
}

// Searches in trees add a logarithm. Comparing all pairs would make it 100 times.
static void test_ten_times_the_work_takes_about_ten_times_the_steps(void **state)
{
    enum { COUNT = 100, MOST_TIMES = 20 };
    g_auto(Simulation) listing = simulation_run(*state, false, "");
    g_auto(GStrv) shapes = g_strsplit(g_strchomp(listing.end.output), "\n", -1);
    assert_true(g_strv_contains((const char *const *)shapes, "pipeline"));
    for (char **shape = shapes; *shape; shape++) {
        const uint64_t few = work_of(*state, *shape, COUNT);
        const uint64_t many = work_of(*state, *shape, 10 * COUNT);
        print_message("%s: %" PRIu64 " and %" PRIu64 " steps\n", *shape, few, many);
        assert_true(few >= COUNT && many <= MOST_TIMES * few);
    }
}

static void test_thousands_of_streams_need_no_wait(void **state)
{
    work_of(*state, "chain_of_events", 5000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_ten_times_the_work_takes_about_ten_times_the_steps),
        cmocka_unit_test(test_thousands_of_streams_need_no_wait),
    };
    return cmocka_run_group_tests(tests, build_program, destroy_program);
}
