// The card's address space.
#include "ptx/machine.h"

static void test_stray_addresses_have_an_owner(void **state)
{
    (void)state;
    ExecMemory *const memory = exec_memory_create();
    const ExecRegion *const first = exec_memory_allocate(memory, "first", 100);
    ExecRegion *const second = exec_memory_allocate(memory, "second", 100);
    const uint64_t wrapped_index = first->base + UINT64_C(4) * UINT32_MAX;
    assert_ptr_equal(exec_memory_find(memory, first->base + 99), first);
    assert_null(exec_memory_find(memory, first->base + 100));
    assert_ptr_equal(exec_memory_nearest(memory, wrapped_index), first);
    assert_ptr_equal(exec_memory_nearest(memory, second->base - 4), second);
    assert_null(exec_memory_nearest(memory, 0));

    const uint64_t base = second->base;
    exec_memory_free(memory, second);
    assert_null(exec_memory_find(memory, base));
    assert_true(exec_memory_nearest(memory, base)->is_freed);
    exec_memory_destroy(memory);
}

static void test_addresses_never_run_out(void **state)
{
    (void)state;
    ExecMemory *const memory = exec_memory_create();
    const ExecRegion *const kept = exec_memory_allocate(memory, "kept", 1);
    for (int i = 0; i < 40000; i++) {
        ExecRegion *const region = exec_memory_allocate(memory, NULL, UINT64_C(1) << 30);
        assert_non_null(region);
        assert_ptr_equal(exec_memory_find(memory, region->base), region);
        exec_memory_free(memory, region);
    }
    assert_ptr_equal(exec_memory_find(memory, kept->base), kept);
    exec_memory_destroy(memory);
}

static void test_adopted_memory_is_defined(void **state)
{
    (void)state;
    enum { SIZE = (9 << 20) + 1, BASE = 0x10000 };
    g_autofree uint8_t *bytes = g_malloc(SIZE);
    ExecMemory *const memory = exec_memory_create();
    ExecRegion *const region = exec_memory_adopt(memory, NULL, BASE, SIZE, bytes);
    region->states[0] = region->states[4 << 20] = EXEC_BYTE_UNSET;
    assert_int_equal(region->states[8 << 20], EXEC_BYTE_DEFINED);
    assert_int_equal(region->states[SIZE - 1], EXEC_BYTE_DEFINED);
    assert_null(exec_memory_adopt(memory, NULL, BASE + SIZE - 1, 8, bytes));
    exec_memory_free(memory, region);
    assert_non_null(exec_memory_adopt(memory, NULL, BASE + SIZE - 1, 8, bytes));
    exec_memory_destroy(memory);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_stray_addresses_have_an_owner),
        cmocka_unit_test(test_addresses_never_run_out),
        cmocka_unit_test(test_adopted_memory_is_defined),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
