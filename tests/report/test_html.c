// The web page: well formed, self-contained, and with a student's text left as text.
#include "samples.h"

#include "report/html.h"

#include <string.h>

// Takes `result`.
static char *render(Result *result)
{
    char *page = result_to_html(result);
    result_destroy(result);
    return page;
}

static void record_element(GMarkupParseContext *context G_GNUC_UNUSED, const char *name,
                           const char **attributes, const char **values G_GNUC_UNUSED,
                           void *outline, GError **error G_GNUC_UNUSED)
{
    g_autofree char *names = g_strjoinv(" ", (char **)attributes);
    g_string_append_printf(outline, "<%s %s>", name, names);
}

// The body's elements and their attributes' names. Fails unless every element is closed.
static char *outline_of(const char *page)
{
    static const GMarkupParser parser = {.start_element = record_element};
    GString *outline = g_string_new(NULL);
    const char *body = strstr(page, "<body>");
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, outline, NULL);
    g_autoptr(GError) error = NULL;
    if (!g_markup_parse_context_parse(context, body, strstr(page, "</html>") - body, &error) ||
        !g_markup_parse_context_end_parse(context, &error))
        fail_msg("%s", error->message);
    return g_string_free(outline, FALSE);
}

static void a_students_text_changes_no_markup(void **state G_GNUC_UNUSED)
{
    g_autofree char *harmless = render(sample_filled_with("word"));
    g_autofree char *page = render(sample_filled_with("\"' x=\"</pre><script>a&&b</script>\033"));
    g_autofree char *expected = outline_of(harmless);
    g_autofree char *outline = outline_of(page);
    assert_string_equal(outline, expected);
    assert_contains(page, "&lt;script&gt;a&amp;&amp;b");
}

static void quoted_words_become_code(void **state G_GNUC_UNUSED)
{
    g_autofree char *page = render(sample_filled_with("`a<b` and one ` alone"));
    g_free(outline_of(page));
    assert_contains(page, "<code>a&lt;b</code> and one ` alone");
}

static void the_page_needs_nothing_else(void **state G_GNUC_UNUSED)
{
    g_autofree char *page = render(sample_strided(false, 128));
    static const char *const fetchers[] = {"<script", "<link", "src=", "url(", "@import", "://"};
    for (size_t i = 0; i < G_N_ELEMENTS(fetchers); i++)
        assert_lacks(page, fetchers[i]);
    assert_contains(page, "prefers-color-scheme:dark");
}

static void a_line_has_its_counts_and_its_finding(void **state G_GNUC_UNUSED)
{
    g_autofree char *page = render(sample_strided(false, 128));
    assert_contains(page, "out_x] =</td><td></td><td class=\"more\">1,024 global stores, "
                          "<b>32.0</b> sectors per store</td></tr>\n<tr class=\"remark warn\">");
    assert_contains(page, "href=\"#04_tiles-tiles_cu-5\"");
    assert_contains(page, "id=\"04_tiles-tiles_cu-5\"");
}

static void the_totals_include_copies_and_count_nothing_twice(void **state G_GNUC_UNUSED)
{
    Result *result = sample_strided(false, 128);
    CountRow *copy = count_row_create(NULL, "tiles.cu", 3);
    counts_append(copy->counts, "copy_bytes", 4096);
    g_ptr_array_add(result->lines, copy);
    g_autofree char *page = render(result);
    assert_contains(page, "<th>bytes copied</th><td>4,096</td>");
    assert_contains(page, "<th>global stores</th><td>2,048</td>");
}

static void the_pictures_are_drawn(void **state G_GNUC_UNUSED)
{
    g_autofree char *banks = render(sample_strided(true, 128));
    assert_contains(banks, "Lanes against banks");
    assert_contains(banks, "32 different words");
    assert_contains(banks, "1 wavefront on average");
    g_autofree char *map = render(sample_wrong_output());
    assert_contains(map, "<rect class=\"wrong\" x=\"20\" y=\"20\" width=\"20\" height=\"20\"/>");
    assert_contains(map, "<rect class=\"unwritten\" x=\"0\" y=\"40\" width=\"80\" height=\"20\"/>");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_students_text_changes_no_markup),
        cmocka_unit_test(quoted_words_become_code),
        cmocka_unit_test(the_page_needs_nothing_else),
        cmocka_unit_test(a_line_has_its_counts_and_its_finding),
        cmocka_unit_test(the_totals_include_copies_and_count_nothing_twice),
        cmocka_unit_test(the_pictures_are_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
