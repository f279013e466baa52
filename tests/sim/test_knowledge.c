// Checks the shared maps of the race checker against plain arrays, over seeded random steps.
#include "simulation.h"

#include "sim/check/knowledge.h"

enum { MAPS = 6, KEYS = 48, STEPS = 5000 };

static void test_agrees_with_arrays(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    uint64_t keys[KEYS];
    for (uint64_t i = 0; i < KEYS; i++)
        keys[i] = i % 2 ? i : (uint64_t)g_rand_int(random) << 32 | i;
    Knowledge *maps[MAPS] = {NULL};
    uint32_t times[MAPS][KEYS] = {{0}};

    for (int step = 0; step < STEPS; step++) {
        const int to = g_rand_int_range(random, 0, MAPS);
        const int from = g_rand_int_range(random, 0, MAPS);
        const int choice = g_rand_int_range(random, 0, 10);
        if (choice == 0) {
            knowledge_set(&maps[to], NULL);
            memset(times[to], 0, sizeof times[to]);
        } else if (choice < 3) {
            knowledge_join(&maps[to], maps[from]);
            for (int key = 0; key < KEYS; key++)
                times[to][key] = MAX(times[to][key], times[from][key]);
        } else {
            const int key = g_rand_int_range(random, 0, KEYS);
            const uint32_t time = (uint32_t)g_rand_int_range(random, 0, step + 2);
            knowledge_add(&maps[to], keys[key], time);
            times[to][key] = MAX(times[to][key], time);
        }
        for (int map = 0; map < MAPS; map++)
            for (int key = 0; key < KEYS; key++)
                assert_int_equal(knowledge_time(maps[map], keys[key]), times[map][key]);
    }
    for (int map = 0; map < MAPS; map++)
        knowledge_set(&maps[map], NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_agrees_with_arrays)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
