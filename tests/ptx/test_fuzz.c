// A student's inline assembly reaches the parser and the interpreter, in the grader's own process.
// Whatever the text, they must end within the budget, and give the same result twice.
// FUZZ_ROUNDS in the environment makes the run longer; the sanitizers make it stricter.
#include "ptx/machine.h"

#include "sim/exec/tensor_map.h"
#include "sim/ptx/instruction.h"

#include <string.h>

enum { DEFAULT_ROUNDS = 1500, BUDGET = 4000 };

static const char *const instructions[] = {
#define EXACT(kind, place, text) text,
#define CLOSE(kind, place, text, relative, absolute) text,
#include "ptx/recorded/instruction_list.h" // NOLINT(bugprone-suspicious-missing-comma): macros join its strings
};

// NOLINTBEGIN(bugprone-suspicious-missing-comma): macros join the strings
static const char *const newer_instructions[] = {
#define WARP(factors, sums, text) text,
#define GROUP(factors, sums, text) text,
#include "ptx/recorded/tensor_list.h"
};
// NOLINTEND(bugprone-suspicious-missing-comma)

typedef struct {
    const char *file;
    const char *const *instructions; // for its mark
    size_t instruction_count;
    uint32_t threads;
    uint32_t cluster;
    const char *printed;
} Seed;

static const Seed seeds[] = {
    {"fuzz_seed.ptx", instructions, G_N_ELEMENTS(instructions), 40, 0,
     "  7(null)1.500\n  7(null)1.500\n"},
    {"fuzz_seed_hopper.ptx", newer_instructions, G_N_ELEMENTS(newer_instructions), 128, 2, ""},
};

// clang-format off
static const char *const oddities[] = {
    "0", "-1", "31", "64", "65536", "524288", "4294967296", "0x8000000000000000", "1e999",
    "99999999999999999999", "{", "}", "[", "]", "(", ")", ";", ",", "\"", "/*", "//", "_", "!", "|",
    "@t ", "\xff", ".v4", ".b8", ".b64", ".pred", ".f64", ".f16x2", ".local", ".param", ".shared",
    ".const", ".wide", ".cc", ".sat", ".arrive", "%clock64", "k", "ret;", "bra $again;", "trap;",
    "::", ".trans", ".x4", ".5d", ".m64n256k16", ".m8n32k16", ".s8", ".e4m3", ".tf32", ".parity",
    ".shared::cluster", ".multicast::cluster", ".read", "0xfffff", "16", "1040",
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

static char *mutate(const Seed *seed, const char *sound, uint32_t round)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(round);
    GString *const text = g_string_new(sound);
    const size_t mark = (size_t)(strstr(sound, "/* MARK */") - sound);
    for (int i = 0; i < 3; i++)
        g_string_insert(text, (gssize)mark,
                        seed->instructions[pick(random, seed->instruction_count)]);
    const size_t added = text->len - strlen(sound);
    g_string_replace(text, "%%", "%", 0);
    for (size_t left = 1 + pick(random, 2); left > 0; left--)
        damage(random, text, round % 2 ? mark : 0, round % 2 ? added : text->len);
    if (round % 50 == 0)
        g_string_truncate(text, pick(random, text->len));
    return g_string_free(text, FALSE);
}

// The words' second half begins with a map of their first.
static void add_tensor_map(const Machine *machine)
{
    ExecTensorMap *const map = (ExecTensorMap *)(machine->words + MACHINE_WORDS / 2);
    map->address = exec_memory_first(machine->memory, 0)->base;
    map->dimensions = 2;
    map->type = PTX_TYPE_U32;
    map->swizzle_bytes = 32;
    map->strides[0] = 64;
    for (uint32_t i = 0; i < map->dimensions; i++) {
        map->sides[i] = 13;
        map->box[i] = 8;
        map->steps[i] = 1;
    }
    map->seal = exec_tensor_map_seal(map);
}

// Returns all that came of it, which the caller frees.
static char *run(const Seed *seed, const char *text)
{
    g_auto(Machine) machine = machine_create((const char *const[]){text, NULL});
    machine.budget = BUDGET;
    machine.cluster = seed->cluster;
    if (seed->cluster)
        add_tensor_map(&machine);
    if (!machine_launch(&machine, 2, seed->threads))
        return g_strdup("no kernel");
    assert_true(machine.outcome.warp_instructions <= BUDGET);
    assert_true(g_utf8_validate(machine.outcome.message, -1, NULL) ||
                machine.outcome.status == EXEC_ASSERTION_FAILED);
    g_autofree char *words = g_compute_checksum_for_data(
        G_CHECKSUM_MD5, (const uint8_t *)machine.words, MACHINE_WORDS * sizeof(uint32_t));
    return g_strdup_printf("%s|%s|%s|%s", machine.outcome.message, machine.events->str,
                           machine.printed->str, words);
}

static char *read_sound_text(const Seed *seed)
{
    g_autofree char *path = g_build_filename(SOURCE_DIR, "tests/ptx", seed->file, NULL);
    char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_autofree char *result = run(seed, text);
    g_autofree char *expected = g_strconcat("||", seed->printed, NULL);
    *strrchr(result, '|') = '\0';
    assert_string_equal(result, expected);
    return text;
}

static void test_damaged_text(void **state)
{
    const Seed *const seed = *state;
    g_autofree char *sound = read_sound_text(seed);
    const char *const asked = g_getenv("FUZZ_ROUNDS");
    const uint32_t rounds = asked ? (uint32_t)g_ascii_strtoull(asked, NULL, 10) : DEFAULT_ROUNDS;
    uint32_t finished = 0;
    for (uint32_t round = 0; round < rounds; round++) {
        g_autofree char *text = mutate(seed, sound, round);
        g_autofree char *first = run(seed, text);
        g_autofree char *second = run(seed, text);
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
    g_autofree char *result = run(seeds, g_string_append(text, "}")->str);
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
        cmocka_unit_test_prestate(test_damaged_text, (void *)&seeds[0]),
        cmocka_unit_test_prestate(test_damaged_text, (void *)&seeds[1]),
        cmocka_unit_test(test_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
