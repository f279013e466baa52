// The cards' arithmetic. tests/sim/recorded compares the H100's with the card itself.
// cmocka.h needs these first.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "sim/model/occupancy.h"
#include "sim/model/resources.h"

#include <cmocka.h>
#include <glib.h>

static void each_card_holds_its_own_number_of_blocks(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *card;
        uint32_t of_one_warp, of_256_threads, of_20_kilobytes, shared_kilobytes;
    } rows[] = {
        {"h100", 32, 8, 10, 227},
        {"a100", 32, 8, 7, 163},
        {"rtx4090", 24, 6, 4, 99},
        {"t4", 16, 4, 3, 64},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        const CardModel *card = card_find(rows[i].card);
        const uint64_t most_shared = (uint64_t)rows[i].shared_kilobytes << 10;
        assert_int_equal(occupancy_blocks(card, 32, 32, 0), rows[i].of_one_warp);
        assert_int_equal(occupancy_blocks(card, 32, 256, 0), rows[i].of_256_threads);
        assert_int_equal(occupancy_blocks(card, 32, 32, 20 << 10), rows[i].of_20_kilobytes);
        assert_int_equal(occupancy_blocks(card, 32, 32, most_shared), 1);
        assert_int_equal(occupancy_blocks(card, 32, 32, most_shared + 1), 0);
    }
}

static void a_block_is_refused_just_when_none_fits(void **state G_GNUC_UNUSED)
{
    for (uint32_t registers = 0; registers <= 255; registers++) {
        for (uint32_t threads = 1; threads <= CARD_BLOCK_THREADS; threads++) {
            const bool fits = occupancy_block_registers(registers, threads).total <= CARD_REGISTERS;
            assert_int_equal(fits, threads <= occupancy_most_threads(registers));
            assert_int_equal(fits, occupancy_blocks(card_default(), registers, threads, 0) > 0);
        }
    }
}

static void an_exercise_gets_a_card_that_runs_it(void **state G_GNUC_UNUSED)
{
    assert_string_equal(card_that_runs(card_find("a100"), "80").name, "a100");
    assert_string_equal(card_that_runs(card_find("t4"), "80").name, "h100");
    assert_string_equal(card_that_runs(card_find("rtx4090"), "90a").architecture, "90a");
    assert_string_equal(card_that_runs(card_default(), "100").architecture, "100");
}

static void a_kernel_gets_its_own_figures(void **state G_GNUC_UNUSED)
{
    static const char report[] =
        "ptxas info    : Compiling entry function 'scale2' for 'sm_90a'\n"
        "ptxas info    : Function properties for scale2\n"
        "    0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n"
        "ptxas info    : Used 12 registers, used 0 barriers\n"
        "ptxas info    : Function properties for helper\n"
        "    96 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n"
        "ptxas info    : Compiling entry function 'scale' for 'sm_90a'\n"
        "ptxas info    : Function properties for scale\n"
        "    16 bytes stack frame, 8 bytes spill stores, 4 bytes spill loads\n"
        "ptxas info    : Used 128 registers, used 1 barriers, 16 bytes cumulative stack size\n";
    const SimResources found = resources_find(report, "scale");
    assert_memory_equal(&found, (&(SimResources){128, 16, 8, 4}), sizeof found);
    assert_int_equal(resources_find(report, "scale2").stack_bytes, 0);
    assert_int_equal(resources_find(report, "helper").registers, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_card_holds_its_own_number_of_blocks),
        cmocka_unit_test(a_block_is_refused_just_when_none_fits),
        cmocka_unit_test(an_exercise_gets_a_card_that_runs_it),
        cmocka_unit_test(a_kernel_gets_its_own_figures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
