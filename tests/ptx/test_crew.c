// An unchecked launch comes to the same end on any number of cores, and to a checked one's.
#include "ptx/machine.h"

enum { BLOCKS = 300, THREADS = 64, ROUNDS = 5 };

// In the body, `b` is the block's index, `g` the thread's in the grid, and `all` the first word's
// address. Blocks first idle for different times, so that they finish out of order.
#define KERNEL(body)                                                                               \
    ".file 1 \"/user/a.cu\" .visible .entry k(.param .u64 words) { .reg .b32 b, g, a;"             \
    ".reg .f32 f; .reg .b64 all, own; .reg .pred p; ld.param.u64 all, [words];"                    \
    "mov.u32 b, %ctaid.x; mov.u32 g, %tid.x; mad.lo.u32 g, b, 64, g;"                              \
    "mul.lo.u32 a, b, 37; rem.u32 a, a, 101; idle: setp.ne.u32 p, a, 0; sub.u32 a, a, 1;"          \
    "@p bra idle; " body " }"
#define LINE(number) " .loc 1 " #number " 1 "

static Machine run(const char *text, uint32_t workers, uint64_t budget)
{
    Machine machine = machine_create((const char *const[]){text, NULL});
    machine.workers = workers;
    machine.budget = budget;
    assert_true(machine_launch(&machine, BLOCKS, THREADS));
    return machine;
}

// Returns the run on one core.
static Machine run_on_any_cores(const char *text, uint64_t budget)
{
    const Machine alone = run(text, 1, budget);
    for (uint32_t workers = 2; workers < 2 + ROUNDS; workers++) {
        g_auto(Machine) crew = run(text, workers, budget);
        assert_int_equal(crew.outcome.status, alone.outcome.status);
        assert_int_equal(crew.outcome.blocks_done, alone.outcome.blocks_done);
        assert_string_equal(crew.events->str, alone.events->str);
        if (alone.outcome.status != EXEC_FINISHED)
            continue;
        assert_int_equal(crew.outcome.warp_instructions, alone.outcome.warp_instructions);
        assert_memory_equal(crew.words, alone.words, MACHINE_WORDS * sizeof(uint32_t));
    }
    return alone;
}

static void expect_a_checked_runs_words(const char *text)
{
    g_auto(Machine) unchecked = run_on_any_cores(text, UINT32_MAX);
    g_auto(Machine) checked = run(text, 0, UINT32_MAX);
    assert_int_equal(checked.outcome.status, EXEC_FINISHED);
    assert_int_not_equal(checked.words[0], 0);
    assert_memory_equal(unchecked.words, checked.words, MACHINE_WORDS * sizeof(uint32_t));
}

static void floats_are_added_in_one_order(void **state G_GNUC_UNUSED)
{
    expect_a_checked_runs_words(KERNEL("add.u32 a, g, 3; cvt.rn.f32.u32 f, a; rcp.rn.f32 f, f;"
                                       "red.global.add.f32 [all], f;"));
}

static void tickets_are_drawn_in_one_order(void **state G_GNUC_UNUSED)
{
    expect_a_checked_runs_words(KERNEL("atom.global.add.u32 a, [all], 1; rem.u32 a, a, 1000;"
                                       "mad.wide.u32 own, a, 4, all; st.global.u32 [own+4], g;"));
}

static void faults_are_told_in_one_order(void **state G_GNUC_UNUSED)
{
    const char *text = KERNEL("setp.eq.u32 p, g, 9000;" LINE(
        3) "@p st.global.u32 [all+4096], g;"
           "setp.eq.u32 p, g, 8000;" LINE(4) "@p st.global.u32 [all+4100], g;");
    g_auto(Machine) machine = run_on_any_cores(text, UINT32_MAX);
    assert_string_equal(machine.events->str, "fault:4 fault:3 ");
}

static void nothing_is_told_after_a_trap(void **state G_GNUC_UNUSED)
{
    const char *text = KERNEL("setp.eq.u32 p, b, 150; @p trap;"
                              "setp.eq.u32 p, b, 151; @p st.global.u32 [all+4096], g;");
    g_auto(Machine) machine = run_on_any_cores(text, UINT32_MAX);
    assert_int_equal(machine.outcome.blocks_done, 150);
    assert_string_equal(machine.events->str, "");
}

static void the_budget_is_shared(void **state G_GNUC_UNUSED)
{
    g_auto(Machine) machine = run_on_any_cores(KERNEL(""), 50000);
    assert_int_equal(machine.outcome.status, EXEC_OUT_OF_BUDGET);
    assert_in_range(machine.outcome.blocks_done, 1, BLOCKS - 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_are_added_in_one_order),
        cmocka_unit_test(tickets_are_drawn_in_one_order),
        cmocka_unit_test(faults_are_told_in_one_order),
        cmocka_unit_test(nothing_is_told_after_a_trap),
        cmocka_unit_test(the_budget_is_shared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
