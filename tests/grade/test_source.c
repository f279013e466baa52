// A source file reads the same however it was saved.
#include "base/source.h"
#include "grade/grade.h"
#include "trials.h"

// cmocka.h needs these first.
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void every_way_of_saving_reads_alike(G_GNUC_UNUSED void **state)
{
    const char *clean = "// caf\xC3\xA9\nint x;\n";
    const char *saved[] = {clean, "// caf\xC3\xA9\r\nint x;\r\n", "// caf\xC3\xA9\rint x;\r",
                           "\xEF\xBB\xBF// caf\xC3\xA9\r\nint x;\n"};
    const char *encodings[] = {"UTF-8", "UTF-16LE", "UTF-16BE", "WINDOWS-1252"};
    size_t tried = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(saved); i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(encodings); j++) {
            gsize length = 0;
            g_autofree char *bytes =
                g_convert(saved[i], -1, encodings[j], "UTF-8", NULL, &length, NULL);
            if (bytes == NULL)
                continue; // a code page has no byte order mark
            g_autofree char *text = source_decode(bytes, length, NULL);
            assert_string_equal(text, clean);
            tried++;
        }
    }
    assert_int_equal(tried, 15);
}

static void any_bytes_give_text_or_an_error(G_GNUC_UNUSED void **state)
{
    static const uint8_t awkward[] = {0, 0xFF, 0xFE, 0xEF, 0xBB, 0xBF, 0xD8, '\r', '\n', 'a'};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 5000; round++) {
        uint8_t bytes[12];
        const size_t length = (size_t)g_rand_int_range(random, 0, sizeof bytes + 1);
        for (size_t i = 0; i < length; i++)
            bytes[i] = awkward[g_rand_int_range(random, 0, sizeof awkward)];
        g_autoptr(GError) error = NULL;
        g_autofree char *text = source_decode(bytes, length, &error);
        assert_true((text == NULL) != (error == NULL));
        assert_true(text == NULL || (g_utf8_validate(text, -1, NULL) && !g_strrstr(text, "\r")));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_saving_reads_alike),
        cmocka_unit_test(any_bytes_give_text_or_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
