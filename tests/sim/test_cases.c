// Runs each CASE of the programs in programs/, optimised and with -G, and compares the findings
// with the marks in its source. A case with no mark must get none, and must pass its own checks.
//
//     // FAULT kind/variety: cases    in these cases, a finding names the next line of code
//     // NOTE kind/variety: cases     the same, for a note
//     // DEBUG kind/variety: cases    a fault that only -G is sure to keep
//     // OPTIMISED kind/variety: cases    one that only the optimised code is sure to show
//     CASE(name) // SAYS words        a finding of the case has these words
//
// A case with no mark must also pass with its blocks and warps in reverse order.
// An argument names the one program to run.
#include "simulation.h"

#include <stdio.h>

typedef struct {
    char *label;
    uint32_t line;
    bool is_note;
    bool is_optional;
} Mark;

static void clear_mark(void *mark)
{
    g_free(((Mark *)mark)->label);
}

static GArray *find_marks(char **lines, const char *name, bool unoptimised)
{
    GArray *marks = g_array_new(false, false, sizeof(Mark));
    g_array_set_clear_func(marks, clear_mark);
    g_autofree char *pattern =
        g_strdup_printf("(FAULT|NOTE|DEBUG|OPTIMISED) ([a-z/-]+):.* %s( |$)", name);
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    for (uint32_t i = 0; lines[i]; i++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(regex, lines[i], 0, &match))
            continue;
        uint32_t code = i;
        while (g_str_has_prefix(lines[code] + strspn(lines[code], " "), "//"))
            code++;
        g_autofree char *sort = g_match_info_fetch(match, 1);
        const Mark mark = {g_match_info_fetch(match, 2), code + 1, sort[0] == 'N',
                           sort[0] == (unoptimised ? 'O' : 'D')};
        g_array_append_val(marks, mark);
    }
    return marks;
}

static bool fits(const SimFinding *finding, const Mark *mark)
{
    g_autofree char *label = finding_label(finding);
    bool names_line = false;
    for (size_t i = 0; i < finding->site_count; i++)
        names_line |= finding->sites[i].where.line == mark->line;
    return names_line && finding->is_note == mark->is_note && strcmp(label, mark->label) == 0;
}

static bool is_as_marked(const Simulation *run, const GArray *marks)
{
    size_t count;
    const SimFinding *findings = sim_card_findings(run->card, &count);
    g_autofree bool *is_expected = g_new0(bool, count + 1);
    bool is_sound = true;
    for (guint i = 0; i < marks->len; i++) {
        const Mark *mark = &g_array_index(marks, Mark, i);
        bool is_found = mark->is_optional;
        for (size_t j = 0; j < count; j++)
            if (fits(&findings[j], mark))
                is_found = is_expected[j] = true;
        if (!is_found)
            return false;
        is_sound &= mark->is_note;
    }
    for (size_t j = 0; j < count; j++)
        if (!is_expected[j] || !findings[j].headline || !findings[j].detail)
            return false;
    return !is_sound || run->end.exit_code == 0;
}

static bool has_its_words(const Simulation *run, char **lines, const char *name)
{
    g_autofree char *start = g_strdup_printf("CASE(%s) // SAYS ", name);
    while (*lines && !g_str_has_prefix(*lines, start))
        lines++;
    if (!*lines)
        return true;
    const char *words = *lines + strlen(start);
    size_t count;
    const SimFinding *findings = sim_card_findings(run->card, &count);
    for (size_t i = 0; i < count; i++)
        if (strstr(findings[i].headline, words) || strstr(findings[i].detail, words))
            return true;
    return false;
}

typedef enum { RUN_OPTIMISED, RUN_UNOPTIMISED, RUN_REVERSED } Way;

static bool passes(const Build *build, char **lines, const char *name, Way way)
{
    static const char *const ways[] = {"", " (-G)", " (in reverse)"};
    g_autoptr(GArray) marks = find_marks(lines, name, way == RUN_UNOPTIMISED);
    if (way == RUN_REVERSED && marks->len > 0)
        return true;
    g_auto(Simulation) run = simulation_create(build, way == RUN_UNOPTIMISED, false);
    if (way == RUN_REVERSED)
        sim_card_reverse_order(run.card);
    simulation_complete(&run, build, name);
    if (is_as_marked(&run, marks) && has_its_words(&run, lines, name))
        return true;
    print_message("%s%s exits with %d, and gets:\n", name, ways[way], run.end.exit_code);
    print_findings(run.card);
    print_message("%s", run.end.output);
    return false;
}

static void test_program(void **state)
{
    g_autofree char *name = g_strdup_printf("programs/%s.cu", (const char *)*state);
    g_autofree char *path = g_build_filename(SIM_TESTS_DIR, name, NULL);
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(Build) build = simulation_build(name, true);

    int cases = 0;
    int failures = 0;
    for (size_t i = 0; lines[i]; i++) {
        char case_name[64];
        if (sscanf(lines[i], "CASE(%63[a-z0-9_])", case_name) != 1)
            continue;
        cases++;
        failures += !passes(build, lines, case_name, RUN_OPTIMISED) ||
                    !passes(build, lines, case_name, RUN_UNOPTIMISED) ||
                    !passes(build, lines, case_name, RUN_REVERSED);
    }
    assert_true(cases > 0);
    assert_int_equal(failures, 0);
}

int main(int argc, char **argv)
{
    static const char *const programs[] = {
        "accesses",  "races",    "flags",    "runtime", "streams", "graphs",   "copies",  "crashes",
        "libraries", "mappings", "meetings", "waits",   "stages",  "products", "clusters"};
    struct CMUnitTest tests[G_N_ELEMENTS(programs)];
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++)
        tests[i] = (struct CMUnitTest){
            .name = programs[i], .test_func = test_program, .initial_state = (void *)programs[i]};
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
