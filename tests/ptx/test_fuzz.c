// A student's inline assembly reaches the parser and the interpreter, in the grader's own process.
// Whatever the text, they must end within the budget, and give the same result twice.
// FUZZ_ROUNDS in the environment makes the run longer; the sanitizers make it stricter.
#include "ptx/machine.h"

#include <string.h>

enum { DEFAULT_ROUNDS = 1500, BUDGET = 4000 };

static const char *const instructions[] = {
#define EXACT(kind, place, text) text,
#define CLOSE(kind, place, text, relative, absolute) text,
#include "ptx/recorded/instruction_list.h" // NOLINT(bugprone-suspicious-missing-comma): macros join its strings
};

// clang-format off
static const char *const oddities[] = {
    "0", "-1", "31", "64", "65536", "524288", "4294967296", "0x8000000000000000", "1e999",
    "99999999999999999999", "{", "}", "[", "]", "(", ")", ";", ",", "\"", "/*", "//", "_", "!", "|",
    "@t ", "\xff", ".v4", ".b8", ".b64", ".pred", ".f64", ".f16x2", ".local", ".param", ".shared",
    ".const", ".wide", ".cc", ".sat", ".arrive", "%clock64", "k", "ret;", "bra $again;", "trap;",
};
// clang-format on

static size_t pick(GRand *random, size_t count)
{
    return (size_t)g_rand_int_range(random, 0, (gint32)count);
}

static size_t word_length(const char *text)
{
    size_t length = *text != '\0';
    while (g_ascii_isalnum(text[length]))
        length++;
    return length;
}

static size_t word_start(const GString *text, size_t at)
{
    while (at > 0 && g_ascii_isalnum(text->str[at]) && !strchr(" ,[{\n", text->str[at - 1]))
        at--;
    return at;
}

// Replaces a word in a range with an oddity, nothing, or something from elsewhere in the text.
static void damage(GRand *random, GString *text, size_t start, size_t length)
{
    const size_t at = word_start(text, MIN(start + pick(random, length), text->len - 1));
    const char *const other = text->str + word_start(text, pick(random, text->len));
    const size_t choice = pick(random, 8);
    g_autofree char *replacement =
        choice < 3 ? g_strdup(oddities[pick(random, G_N_ELEMENTS(oddities))])
                   : g_strndup(other, choice < 7 ? word_length(other) : pick(random, 80));
    if (pick(random, 4) != 0)
        g_string_erase(text, (gssize)at, (gssize)word_length(text->str + at));
    if (pick(random, 8) != 0)
        g_string_insert(text, (gssize)at, replacement);
}

static char *mutate(const char *seed, uint32_t round)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(round);
    GString *const text = g_string_new(seed);
    const size_t mark = (size_t)(strstr(seed, "/* MARK */") - seed);
    for (int i = 0; i < 3; i++)
        g_string_insert(text, (gssize)mark, instructions[pick(random, G_N_ELEMENTS(instructions))]);
    const size_t added = text->len - strlen(seed);
    g_string_replace(text, "%%", "%", 0);
    for (size_t left = 1 + pick(random, 2); left > 0; left--)
        damage(random, text, round % 2 ? mark : 0, round % 2 ? added : text->len);
    if (round % 50 == 0)
        g_string_truncate(text, pick(random, text->len));
    return g_string_free(text, FALSE);
}

// Returns all that came of it, which the caller frees.
static char *run(const char *text)
{
    g_auto(Machine) machine = machine_create((const char *const[]){text, NULL});
    machine.budget = BUDGET;
    if (!machine_launch(&machine, 2, 40))
        return g_strdup("no kernel");
    assert_true(machine.outcome.warp_instructions <= BUDGET);
    assert_true(g_utf8_validate(machine.outcome.message, -1, NULL) ||
                machine.outcome.status == EXEC_ASSERTION_FAILED);
    g_autofree char *words = g_compute_checksum_for_data(
        G_CHECKSUM_MD5, (const uint8_t *)machine.words, MACHINE_WORDS * sizeof(uint32_t));
    return g_strdup_printf("%s|%s|%s|%s", machine.outcome.message, machine.events->str,
                           machine.printed->str, words);
}

static int read_seed(void **state)
{
    return !g_file_get_contents(SOURCE_DIR "/tests/ptx/fuzz_seed.ptx", (char **)state, NULL, NULL);
}

static int free_seed(void **state)
{
    g_free(*state);
    return 0;
}

static void test_the_seed_is_sound(void **state)
{
    g_autofree char *result = run(*state);
    *strrchr(result, '|') = '\0';
    assert_string_equal(result, "||  7(null)1.500\n  7(null)1.500\n");
}

static void test_damaged_text(void **state)
{
    const char *const asked = g_getenv("FUZZ_ROUNDS");
    const uint32_t rounds = asked ? (uint32_t)g_ascii_strtoull(asked, NULL, 10) : DEFAULT_ROUNDS;
    uint32_t finished = 0;
    for (uint32_t round = 0; round < rounds; round++) {
        g_autofree char *text = mutate(*state, round);
        g_autofree char *first = run(text);
        g_autofree char *second = run(text);
        if (strcmp(first, second) != 0)
            fail_msg("round %u gave '%s', then '%s'", round, first, second);
        finished += first[0] == '|';
    }
    // Otherwise the damage is too heavy, or too light, to try both the parser and the interpreter.
    assert_true(finished > rounds / 20 && finished < rounds - rounds / 20);
}

static void assert_refused(const char *before, const char *repeated, int times, const char *after,
                           const char *complaint)
{
    g_autoptr(GString) text = g_string_new(".visible .entry k() { .reg .b32 r;");
    g_string_append(text, before);
    for (int i = 0; i < times; i++)
        g_string_append(text, repeated);
    for (int i = 0; i < times; i++)
        g_string_append(text, after);
    g_autofree char *result = run(g_string_append(text, "}")->str);
    if (!strstr(result, complaint))
        fail_msg("no '%s' in '%s'", complaint, result);
}

static void test_limits(void **state)
{
    (void)state;
    assert_refused("", "{", 100000, "}", "nested");
    assert_refused(".local .b8 huge[1073741824];", "", 0, "", "the declaration");
    assert_refused(".shared .b8 s[1073741824]; mov.u32 r, s;", "", 0, "", "shared memory");
    assert_refused(".global .b8 g[1099511627776]; ld.u32 r, [g];", "", 0, "", "2 GiB");
    assert_refused(".reg .b32 many<4000000000>; top:", "@r bra top;", 50000, "", "budget");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_seed_is_sound),
        cmocka_unit_test(test_damaged_text),
        cmocka_unit_test(test_limits),
    };
    return cmocka_run_group_tests(tests, read_seed, free_seed);
}
