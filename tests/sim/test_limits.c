// Runs programs/limits.cu into the budget of instructions, and on a machine that is short of
// memory.
#include "simulation.h"

#include "base/memory.h"
#include "sim/card/runtime/runtime.h"

#define MACHINES SIM_TESTS_DIR "/machines/"

static int build_program(void **state)
{
    *state = simulation_build("programs/limits.cu", false);
    return 0;
}

static int destroy_program(void **state)
{
    build_destroy(*state);
    return 0;
}

// Returns the label of its one finding, or NULL.
static char *run_to_end(Simulation *run, const Build *build, const char *name)
{
    simulation_start(run, build, name);
    simulation_serve(run, false);
    simulation_finish(run);
    sim_card_end_call(run->card, true);
    size_t count;
    const SimFinding *findings = sim_card_findings(run->card, &count);
    assert_true(count <= 1);
    return count ? finding_label(findings) : NULL;
}

static void test_only_a_stalled_kernel_uses_up_a_renewed_budget(void **state)
{
    static const struct {
        const char *name;
        const char *labels[2]; // with a fixed budget, and with one that is renewed
    } cases[] = {{"many_blocks", {"timeout/working", NULL}},
                 {"many_launches", {"timeout/working", NULL}},
                 {"one_block_through_an_array", {"timeout/working", NULL}},
                 {"one_long_loop", {"timeout", "timeout"}},
                 {"endless_malloc", {"timeout", "timeout"}},
                 {"endless_last_block", {"timeout/endless", "timeout/endless"}}};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(cases); i++) {
        g_auto(Simulation) run = simulation_create(*state, false, false);
        sim_card_begin_call(run.card, TEST_BUDGET / 2);
        run.card->options.renews_budget = i % 2;
        g_autofree char *label = run_to_end(&run, *state, cases[i / 2].name);
        if (g_strcmp0(label, cases[i / 2].labels[i % 2]) != 0)
            fail_msg("%s, run %zu, gets %s", cases[i / 2].name, i % 2, label ? label : "nothing");
        assert_true(label || run.end.exit_code == 0);
    }
}

// The machine runs out after more and more bytes, until the program gets to its end.
static void test_a_shortage_at_any_point_is_the_machines(void **state)
{
    unsigned shortages = 0;
    for (uint64_t bytes = 1;; bytes += 1500 + bytes / 40, shortages++) {
        g_auto(Simulation) run = simulation_create(*state, false, false);
        *run.card->room = (Room){.credit = bytes, .root = MACHINES "full"};
        assert_null(run_to_end(&run, *state, "everything"));
        assert_string_equal(run.end.output, "");
        const char *fault = sim_card_machine_fault(run.card);
        if (!fault) {
            assert_int_equal(run.end.exit_code, 0);
            break;
        }
        assert_int_equal(run.status, SIM_SERVE_STOPPED);
        assert_non_null(strstr(fault, "short of memory"));
    }
    assert_true(shortages > 50);
}

static void test_what_the_machine_refuses_the_child_is_no_crash(void **state)
{
    static const char *const names[] = {"no_addresses_for_pinned_memory",
                                        "no_addresses_for_a_vector"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_auto(Simulation) run = simulation_create(*state, false, false);
        assert_null(run_to_end(&run, *state, names[i]));
        assert_non_null(sim_card_machine_fault(run.card));
    }
    g_auto(Simulation) run = simulation_create(*state, false, false);
    g_autofree char *label = run_to_end(&run, *state, "null_pointer_under_a_limit");
    assert_string_equal(label, "crash");
    assert_null(sim_card_machine_fault(run.card));
}

static void test_shapes_take_no_memory(void **state)
{
    g_auto(Simulation) run = simulation_create(*state, false, true);
    *run.card->room = (Room){.credit = 1 << 20, .root = MACHINES "full"};
    assert_true(sim_card_allocate(run.card, "a", 400 << 20, SIM_BUFFER_DEVICE, true));
    assert_true(sim_card_allocate(run.card, "b", 400 << 20, SIM_BUFFER_PINNED, true));
    assert_null(sim_card_machine_fault(run.card));
}

static void test_free_memory_is_the_least_of_the_limits(void **state)
{
    (void)state;
    assert_int_equal(memory_free_bytes(MACHINES "full"), (1000 + 24) << 10);
    assert_int_equal(memory_free_bytes(MACHINES "batch_job"), 3000000 - 1000000 - 200000);
    assert_int_equal(memory_free_bytes(MACHINES "old_container"), 5000000 - 1000000 - 300000);
    assert_true(memory_free_bytes(MACHINES "unknown") == UINT64_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_only_a_stalled_kernel_uses_up_a_renewed_budget),
        cmocka_unit_test(test_a_shortage_at_any_point_is_the_machines),
        cmocka_unit_test(test_what_the_machine_refuses_the_child_is_no_crash),
        cmocka_unit_test(test_shapes_take_no_memory),
        cmocka_unit_test(test_free_memory_is_the_least_of_the_limits),
    };
    return cmocka_run_group_tests(tests, build_program, destroy_program);
}
