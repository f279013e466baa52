// What a result looks like in a terminal.
#include "samples.h"

#include "report/text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

static const TextStyle plain = {.colour = false, .columns = 80};

// Takes `result`.
static char *render(Result *result, TextStyle style)
{
    char *text = result_to_text(result, style);
    result_destroy(result);
    return text;
}

static void a_finding_shows_its_lines_why_and_where_to_read(void **state G_GNUC_UNUSED)
{
    g_autofree char *text = render(sample_race(), plain);
    assert_true(g_str_has_prefix(
        text, "error[race]: race on shared memory in `transpose_tiles` (width 64, height 48)\n"));
    assert_contains(text, "  chapters/04_tiles/tiles.cu:3: thread (1,0,0) writes\n"
                          "     3 | tile[ty][tx] = in[y * width + x];\n"
                          "  chapters/04_tiles/tiles.cu:5: thread (0,1,0) reads\n"
                          "     5 | out[out_y * height + out_x] =\n"
                          "     6 |     tile[tx][ty];\n");
    assert_contains(text, "  why:  Threads advance at their own pace.");
    assert_contains(text, "See \"Sharing a tile\" in chapters/04_tiles/README.md");
    assert_contains(text, "1,200 more times");
}

static void later_findings_are_short(void **state G_GNUC_UNUSED)
{
    g_autofree char *text = render(sample_race(), plain);
    assert_lacks(strstr(text, "error[leak]: 256 bytes are never freed"), "why:");
}

static void the_verdict_names_what_was_not_checked(void **state G_GNUC_UNUSED)
{
    g_autofree char *text = render(sample_result(VERDICT_PASS), plain);
    assert_contains(text, "04_tiles: pass, 85 of 85");
    assert_contains(text, "technique    25 of 25");
    assert_contains(text, "speed        not checked: there is no GPU");
    assert_lacks(text, " ms");
    assert_lacks(text, "medal");
}

static void a_timed_result_shows_its_medal_and_times(void **state G_GNUC_UNUSED)
{
    Result *result = sample_result(VERDICT_PASS);
    result->medal = MEDAL_SILVER;
    result->timing = (Timing){g_strdup("Some GPU"), 0.3, 0.6, 0.2, 0};
    g_autofree char *text = render(result, plain);
    assert_contains(text, "medal        silver");
    assert_contains(text, "Some GPU");
    assert_contains(text, "0.200 ms   yours takes 1.50 times as long");
    assert_lacks(text, "copy");
}

static void an_error_has_no_score_and_a_stub_says_where_to_start(void **state G_GNUC_UNUSED)
{
    g_autofree char *error = render(sample_result(VERDICT_ERROR), plain);
    assert_contains(error, "no score");
    assert_lacks(error, " of 85");
    g_autofree char *todo = render(sample_result(VERDICT_TODO), plain);
    assert_contains(todo, "chapters/04_tiles/tiles.cu:4:");
}

static void a_program_gets_its_launches_and_no_verdict(void **state G_GNUC_UNUSED)
{
    Result *result = sample_strided(false, 128);
    g_clear_pointer(&result->exercise, g_free);
    g_autofree char *text = render(result, plain);
    assert_contains(text, "`transpose_tiles`, 2 launches");
    assert_contains(text, "2,048   32.0 sectors per store");
    assert_lacks(text, "of 85");
    assert_lacks(text, "hint");
}

static void a_warp_is_drawn_against_sectors_or_banks(void **state G_GNUC_UNUSED)
{
    g_autofree char *global = render(sample_strided(false, 128), plain);
    assert_contains(global, "byte 128         .#..............................  4 of 32 bytes");
    assert_contains(global, "... 26 more sectors");
    assert_contains(global, "byte 3968        ...............................#");
    assert_contains(global, "====                              4 sectors on average");
    g_autofree char *shared = render(sample_strided(true, 64), plain);
    assert_contains(shared, "bank 16          .#.#.#.#.#.#.#.#.#.#.#.#.#.#.#.#  16 different");
}

static void a_wrong_output_shows_its_map(void **state G_GNUC_UNUSED)
{
    g_autofree char *text = render(sample_wrong_output(), plain);
    assert_contains(text, "    ...u\n    .x.u\n    uuuu\n");
}

// Merged into 8 rows, every cell of this map would hold an error.
static void a_fine_pattern_is_not_merged_away(void **state G_GNUC_UNUSED)
{
    enum { SIDE = 40, CELLS = SIDE * SIDE };
    Result *result = sample_wrong_output();
    output_map_destroy(result->map);
    const OutputMap map = {
        g_strdup("d_c"), SIDE, SIDE, 1, 1, SIDE, SIDE, g_strnfill(CELLS, CELL_WRONG)};
    for (size_t i = 0; i < CELLS; i++)
        if (i / SIDE % 4 == i % 4)
            map.cells[i] = CELL_RIGHT;
    result->map = g_memdup2(&map, sizeof map);
    g_autofree char *text = render(result, plain);
    assert_contains(text, "Rows 0 to 15:\n    .xxx.xxx");
    assert_contains(text, ".xxx\n    x.xxx.xx");
}

static void no_line_is_wider_than_the_terminal(void **state G_GNUC_UNUSED)
{
    static const uint32_t widths[] = {60, 72, 80, 120};
    g_autoptr(GString) words = g_string_new(NULL);
    while (words->len < 300)
        g_string_append(words, "größe ");
    for (size_t i = 0; i < G_N_ELEMENTS(widths); i++) {
        Result *results[] = {sample_race(), sample_strided(false, 1 << 20),
                             sample_strided(true, 128), sample_wrong_output()};
        results[0]->program_output = g_strnfill(500, 'x');
        result_add_note(results[0], "%s", words->str);
        for (size_t k = 0; k < G_N_ELEMENTS(results); k++) {
            g_autofree char *text = render(results[k], (TextStyle){.columns = widths[i]});
            g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
            for (size_t line = 0; lines[line]; line++)
                if (g_utf8_strlen(lines[line], -1) > widths[i])
                    fail_msg("wider than %u: %s", widths[i], lines[line]);
        }
    }
}

static void control_characters_never_reach_the_terminal(void **state G_GNUC_UNUSED)
{
    // An escape, a bell, a return, a backspace, DEL, the 8-bit CSI, and a byte that is not UTF-8.
    static const char hostile[] = "a\033[2J\a\r\b\177\xc2\x9b\xff z";
    for (int is_program = 0; is_program <= 1; is_program++) {
        Result *result = sample_filled_with(hostile);
        if (is_program)
            g_clear_pointer(&result->exercise, g_free);
        g_autofree char *text = render(result, plain);
        assert_true(g_utf8_validate(text, -1, NULL));
        assert_contains(text, "a␛[2J");
        for (const char *at = text; *at; at = g_utf8_next_char(at))
            assert_true(*at == '\n' || !g_unichar_iscntrl(g_utf8_get_char(at)));
    }
}

static void colour_adds_nothing_but_colour(void **state G_GNUC_UNUSED)
{
    g_autofree char *without = render(sample_strided(true, 128), plain);
    g_autofree char *with = render(sample_strided(true, 128), (TextStyle){true, plain.columns});
    assert_contains(with, "\033[1;33mslow[bank-conflict]:\033[0m");
    g_autoptr(GRegex) codes = g_regex_new("\033\\[[0-9;]*m", 0, 0, NULL);
    g_autofree char *stripped = g_regex_replace_literal(codes, with, -1, 0, "", 0, NULL);
    assert_string_equal(stripped, without);
}

static void the_style_follows_the_terminal_and_no_color(void **state G_GNUC_UNUSED)
{
    const int master = posix_openpt(O_RDWR | O_NOCTTY);
    g_assert(master >= 0);
    const struct winsize size = {.ws_row = 24, .ws_col = 67};
    assert_int_equal(ioctl(master, TIOCSWINSZ, &size), 0);
    FILE *terminal = fdopen(master, "w");
    g_assert(terminal);
    FILE *file = tmpfile();
    g_assert(file);
    g_setenv("TERM", "xterm", TRUE);
    g_unsetenv("NO_COLOR");
    g_unsetenv("COLUMNS");

    assert_true(text_style_for(terminal).colour);
    assert_int_equal(text_style_for(terminal).columns, 67);
    assert_false(text_style_for(file).colour);
    assert_int_equal(text_style_for(file).columns, 80);
    g_setenv("NO_COLOR", "1", TRUE);
    assert_false(text_style_for(terminal).colour);
    fclose(terminal);
    fclose(file);
}

static void a_line_outside_the_source_shows_only_its_place(void **state G_GNUC_UNUSED)
{
    Result *result = sample_race();
    Finding *race = result->findings->pdata[0];
    race->sites[0].line = 900;
    g_autofree char *text = render(result, plain);
    assert_contains(text, "tiles.cu:900: thread (1,0,0) writes\n  chapters/");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_finding_shows_its_lines_why_and_where_to_read),
        cmocka_unit_test(later_findings_are_short),
        cmocka_unit_test(the_verdict_names_what_was_not_checked),
        cmocka_unit_test(a_timed_result_shows_its_medal_and_times),
        cmocka_unit_test(an_error_has_no_score_and_a_stub_says_where_to_start),
        cmocka_unit_test(a_program_gets_its_launches_and_no_verdict),
        cmocka_unit_test(a_warp_is_drawn_against_sectors_or_banks),
        cmocka_unit_test(a_wrong_output_shows_its_map),
        cmocka_unit_test(a_fine_pattern_is_not_merged_away),
        cmocka_unit_test(no_line_is_wider_than_the_terminal),
        cmocka_unit_test(control_characters_never_reach_the_terminal),
        cmocka_unit_test(colour_adds_nothing_but_colour),
        cmocka_unit_test(the_style_follows_the_terminal_and_no_color),
        cmocka_unit_test(a_line_outside_the_source_shows_only_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
