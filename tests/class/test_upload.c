// Which file of an upload is whose, and which is graded.
#include "class/fixture.h"

#include "base/source.h"
#include "class/intake/choice.h"
#include "class/intake/intake.h"
#include "class/intake/upload.h"
#include "course/exercises.h"

#include <archive.h>
#include <archive_entry.h>
#include <string.h>
#include <unistd.h>

#define WORK "// work\n"
#define OTHER "// other\n"
#define KERNEL "#include \"vector_double.h\"\n__global__ void twice() {}\n"
#define FILE_NAME "vector_double.cu"
#define IN_CHECKOUT "chapters/01_vector_double/" FILE_NAME

typedef struct {
    const char *name;
    const char *bytes; // NULL makes a link
    size_t length;     // 0 for a string
} Item;

static GBytes *zip_of(const Item *items)
{
    enum { ROOM = 8 << 20 };
    char *buffer = g_malloc(ROOM);
    size_t used = 0;
    struct archive *zip = archive_write_new();
    archive_write_set_format_zip(zip);
    archive_write_set_bytes_in_last_block(zip, 1);
    archive_write_open_memory(zip, buffer, ROOM, &used);
    for (const Item *item = items; item->name != NULL; item++) {
        const size_t length = item->length || !item->bytes ? item->length : strlen(item->bytes);
        struct archive_entry *entry = archive_entry_new();
        archive_entry_copy_pathname(entry, item->name);
        archive_entry_set_mode(entry, (item->bytes != NULL ? AE_IFREG : AE_IFLNK) | 0644);
        archive_entry_set_size(entry, (la_int64_t)length);
        if (item->bytes == NULL)
            archive_entry_set_symlink(entry, "elsewhere.cu");
        assert_true(archive_write_header(zip, entry) >= ARCHIVE_WARN);
        archive_write_data(zip, item->bytes, length);
        archive_entry_free(entry);
    }
    assert_int_equal(archive_write_free(zip), ARCHIVE_OK);
    return g_bytes_new_take(buffer, used);
}

static Item item_of(const char *name, GBytes *bytes)
{
    return (Item){name, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)};
}

// A line for each student: "id|name|late|what is graded for chapter 1|notes"; then the warnings.
static char *describe(Fixture *fixture, const char *path)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    const Upload upload = {path, fixture->exercises, fixture_path(fixture, "texts"),
                           .warnings = warnings};
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) roster = upload_read(&upload, &error);
    if (roster == NULL)
        return g_strdup(error->message);
    g_autofree char *work = g_compute_checksum_for_string(G_CHECKSUM_SHA256, WORK, -1);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < roster->len; i++) {
        const Student *student = roster->pdata[i];
        g_auto(Choice) choice = choice_make(student, exercises_find(fixture->exercises, "1"), NULL);
        const Candidate *file = choice.files->pdata[0];
        const char *graded = choice.state == CHOICE_UNCLEAR ? "unclear" : "none";
        if (choice.state == CHOICE_MADE)
            graded = g_str_equal(file->hash, work) ? "work" : "other";
        g_string_append_printf(text, "%s|%s|%s|%s", student->id, student->name,
                               student->lateness ? student->lateness : "", graded);
        for (guint j = 0; j < choice.notes->len; j++)
            g_string_append_printf(text, "|%s", (char *)choice.notes->pdata[j]);
        g_string_append_c(text, '\n');
    }
    for (guint i = 0; i < warnings->len; i++)
        g_string_append_printf(text, "%s\n", (char *)warnings->pdata[i]);
    return g_string_free(text, FALSE);
}

static const char *save_zip(Fixture *fixture, const Item *items)
{
    g_autoptr(GBytes) zip = zip_of(items);
    const Item whole = item_of(fixture_path(fixture, "upload.zip"), zip);
    assert_true(g_file_set_contents(whole.name, whole.bytes, (gssize)whole.length, NULL));
    return whole.name;
}

static void expect(Fixture *fixture, const Item *items, const char *expected)
{
    g_autofree char *text = describe(fixture, save_zip(fixture, items));
    assert_string_equal(text, expected);
}

static void each_lms_names_its_students(void **state)
{
    static const char *const cases[][2] = {
        {"onestudent_1001_5002_" FILE_NAME, "1001|onestudent||work\n"},
        {"one_LATE_1001_5002_vector_double-1.cu", "1001|one|late|work\n"},
        {"team_7_1001_5002_" FILE_NAME, "1001|team_7||work\n"},
        {"LATE_anon_aB3x9_5002_" FILE_NAME, "aB3x9|anon|late|work\n"},
        {"rene\xCC\x81_1_2_" FILE_NAME, "1|ren\xC3\xA9||work\n"},
        {"submissions/one_1001_5002_" FILE_NAME, "1001|one||work\n"},
        {"Student One_301_assignsubmission_file/" FILE_NAME, "301|Student One||work\n"},
        {"Student One_301_assignsubmission_file_/a/" FILE_NAME, "301|Student One||work\n"},
        {"Student One_301_assignsubmission_file_" FILE_NAME, "301|Student One||work\n"},
        {"Lab_1_sone_attempt_2025-03-04-13-05-59_" FILE_NAME, "sone|||work\n"},
        {"1001-77 - Student One - Mar 4, 2025 105 PM/" FILE_NAME, "1001|Student One||work\n"},
        {"cs_101_2025_one/" FILE_NAME, "cs_101_2025_one|cs_101_2025_one||work\n"},
        {"class/one/" FILE_NAME, "one|one||work\n"},
        {"one\\" IN_CHECKOUT, "one|one||work\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect(*state, (Item[]){{cases[i][0], WORK, 0}, {0}}, cases[i][1]);
}

static void untidy_names_and_encodings_are_the_same_file(void **state)
{
    static const char utf16[] = "\xFF\xFE/\0/\0 \0w\0o\0r\0k\0\r\0\n\0";
    const Item items[] = {
        {"Vector_Double.CU", WORK, 0},
        {"vector_double.cu.txt", "\xEF\xBB\xBF// work\r\n", 0},
        {"vector_double (1).cu", utf16, sizeof utf16 - 1},
        {"vector_double.cu-2.txt", WORK, 0},
        {"vector-double - Copy.cu.cu", WORK, 0},
        {"vector_double-0f8fad5b-d9cb-469f-a165-70867728950e.cu", WORK, 0},
    };
    for (size_t i = 0; i < COUNT_OF(items); i++) {
        g_autofree char *name = g_strconcat("one_1_2_", items[i].name, NULL);
        expect(*state, (Item[]){{name, items[i].bytes, items[i].length}, {0}}, "1|one||work\n");
    }
}

static void a_checkout_in_a_zip_in_a_zip_gives_its_own_file(void **state)
{
    g_autoptr(GBytes) checkout = zip_of(
        (Item[]){{"__MACOSX/w/._" FILE_NAME, OTHER, 0},
                 {"w/.git/" FILE_NAME, OTHER, 0},
                 {"w/build/" IN_CHECKOUT, OTHER, 0},
                 {"w/chapters/01_vector_double/grading/stub/" FILE_NAME, OTHER, 0},
                 {"w/solutions/01_vector_double/textbook.cu", "#include \"vector_double.h\"", 0},
                 {"w/old/" FILE_NAME, OTHER, 0},
                 {"w/" IN_CHECKOUT, WORK, 0},
                 {0}});
    g_autoptr(GBytes) outer = zip_of((Item[]){item_of("b.ZIP", checkout), {0}});
    g_autofree char *text =
        describe(*state, save_zip(*state, (Item[]){item_of("one_1_2_a.zip", outer), {0}}));
    assert_contains(text, "1|one||work|a.zip/b.ZIP/w/" IN_CHECKOUT " was graded, not its rival");
}

static void doubt_is_told_and_no_one_is_dropped(void **state)
{
    expect(*state,
           (Item[]){{"a_1_1_" FILE_NAME, WORK, 0},
                    {"a_1_1_vector_double (1).cu", OTHER, 0},
                    {"b_2_text.html", "hello", 0},
                    {"c_3_4_lab1.cu", "#include \"vector_double.h\"\n", 0},
                    {"d_4_5_" FILE_NAME, "\1\0\0\0\2", 5},
                    {"e_5_6_" FILE_NAME, WORK, 0},
                    {"e_5_7_vector_double-1.cu", "// work\r\n", 0},
                    {"index.html", "", 0},
                    {0}},
           "1|a||unclear|ambiguous: rival files " FILE_NAME " and vector_double (1).cu\n"
           "2|b||unclear|online text might hold the answer, but cannot be graded\n"
           "3|c||other|lab1.cu was graded as " FILE_NAME "\n"
           "4|d||unclear|" FILE_NAME " was refused: it is not a text file\n"
           "5|e||work\n"
           "index.html was passed over: its name gives no student.\n");
}

static void each_kind_of_file_is_graded_doubted_or_passed_over(void **state)
{
    static const char *const cases[][3] = {
        {"Vector_Double.CPP", WORK, "|work|"},
        {"vector_double.cu.c", WORK, "|work|"},
        {"vector_double (2).c++", WORK, "|work|"},
        {"vector_double.txt", KERNEL, "|other|"},
        {"main.c", KERNEL, "|other|"},
        {"main.c", "#include \"vector_double.h\"\n", "|none|"},
        {"README.md", "hello", "|none|"},
        {"chapters/01_vector_double/recipes/notes.pdf", "%PDF-", "|unclear|"},
        {"chapters/06_linking/recipes/Makefile", "all:", "|none|"},
        {"chapters/77_more/more.cu", WORK, "|none|"},
        {FILE_NAME, "{\\rtf1 code}", "|unclear|"},
        {FILE_NAME ".rtf", "{\\rtf1 code}", "|unclear|"},
        {"scan.pdf", "%PDF-", "|unclear|"},
        {"lab.ipynb", "{}", "|unclear|"},
        {"kernel.cu", WORK, "|unclear|"},
        {"answer.cuh", KERNEL, "|unclear|"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autofree char *name = g_strconcat("a_1_assignsubmission_file/", cases[i][0], NULL);
        g_autofree char *text =
            describe(*state, save_zip(*state, (Item[]){{name, cases[i][1], 0}, {0}}));
        assert_contains(text, cases[i][2]);
    }
}

static void a_source_file_outranks_what_comes_with_it(void **state)
{
    expect(*state,
           (Item[]){{"a_1_1_" FILE_NAME, WORK, 0},
                    {"a_1_2_vector_double.pdf", "%PDF-", 0},
                    {"a_1_3_main.c", "", 0},
                    {"b_2_10_vector_double-1.cu", WORK, 0},
                    {"b_2_9_" FILE_NAME, OTHER, 0},
                    {"c_3_4_" FILE_NAME, WORK, 0},
                    {"c_3_5_vector_double.cpp", OTHER, 0},
                    {0}},
           "1|a||work\n"
           "2|b||work|vector_double-1.cu was graded, not its rival " FILE_NAME "\n"
           "3|c||work|" FILE_NAME " was graded, not its rival vector_double.cpp\n");
}

static void blackboards_latest_attempt_counts(void **state)
{
    expect(*state,
           (Item[]){{"Lab_1_s_one_attempt_2025-03-05-09-00-00_" FILE_NAME, WORK, 0},
                    {"Lab_1_s_one_attempt_2025-03-04-13-05-59_" FILE_NAME, OTHER, 0},
                    {"Lab_1_s_one_attempt_2025-03-04-13-05-59.txt", "Name: S One (s_one)\r\n", 0},
                    {"Lab_1_s_two_attempt_2025-03-04-13-05-59_" FILE_NAME, WORK, 0},
                    {0}},
           "s_one|S One||work\ns_two|||work\n");
}

static void what_is_unsafe_or_too_big_costs_its_sender_alone(void **state)
{
    g_autofree char *big = g_strnfill(SOURCE_MAX_BYTES + 1, ' ');
    g_autofree Item *many = g_new0(Item, INTAKE_MAX_ENTRIES + 1);
    for (size_t i = 0; i < INTAKE_MAX_ENTRIES; i++)
        many[i] = (Item){i > 0 ? "x" : FILE_NAME, "", 0};
    g_autoptr(GBytes) crowded = zip_of(many);
    g_autoptr(GBytes) escaping = zip_of((Item[]){{"../" FILE_NAME, WORK, 0}, {0}});
    g_autoptr(GBytes) absolute = zip_of((Item[]){{"/" FILE_NAME, WORK, 0}, {0}});
    g_autoptr(GBytes) deep = zip_of((Item[]){{FILE_NAME, WORK, 0}, {0}});
    for (int i = 0; i < INTAKE_MAX_NESTING; i++) {
        g_autoptr(GBytes) inner = deep;
        deep = zip_of((Item[]){item_of("z.zip", inner), {0}});
    }
    const Item items[] = {item_of("a/z.zip", escaping), item_of("b/z.zip", absolute),
                          item_of("c/z.zip", deep),     item_of("d/z.zip", crowded),
                          {"e/" FILE_NAME, big, 0},     {"f/" FILE_NAME, NULL, 0},
                          {"g/z.zip", "no zip", 0},     {"h/" FILE_NAME, WORK, 0},
                          {"../" FILE_NAME, WORK, 0},   {0}};
    g_autofree char *text = describe(*state, save_zip(*state, items));
    const char *const lines[] = {
        "a||unclear|z.zip/../" FILE_NAME " was refused: it would land outside",
        "b||unclear|z.zip//" FILE_NAME " was refused: it would land outside",
        "c||unclear|z.zip/z.zip/z.zip/z.zip was refused: archives are nested past the limit",
        "d||unclear|z.zip was refused: the submission is over the limit of 20000 entries",
        "e||unclear|" FILE_NAME " was refused: it is over the limit of 1 MB",
        "f||unclear|" FILE_NAME " was refused: it is a link",
        "g||unclear|z.zip was refused",
        "h||work\n",
        "\n../" FILE_NAME " was refused: it would land outside"};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_contains(text, lines[i]);
}

static void a_download_that_was_cut_short_is_refused_whole(void **state)
{
    const char *path =
        save_zip(*state, (Item[]){{"a/" FILE_NAME, WORK, 0}, {"b/" FILE_NAME, WORK, 0}, {0}});
    assert_int_equal(truncate(path, 120), 0);
    g_autofree char *text = describe(*state, path);
    assert_contains(text, "cannot use");
}

static void a_folder_has_a_student_in_each_subfolder(void **state)
{
    Fixture *fixture = *state;
    fixture_write(fixture, "in/one/" IN_CHECKOUT, WORK);
    fixture_write(fixture, "in/two/.git/HEAD", "");
    assert_int_equal(symlink("one", fixture_path(fixture, "in/via")), 0);
    g_autofree char *text = describe(fixture, fixture_path(fixture, "in"));
    assert_string_equal(text,
                        "one|one||work\ntwo|two||none|no file: " FILE_NAME
                        " was not handed in\nvia|via||unclear|via was refused: it is a link\n");
}

#define STEP "extern \"C\" cudaError_t saxpy(float a) {} // like vector_double()\n"

static void a_steps_file_is_never_the_main_answer(void **state)
{
    const char *const none = "one|one||none|no file: " FILE_NAME " was not handed in\n";
    expect(*state, (Item[]){{"a/one/saxpy.cu", STEP, 0}, {0}}, none);
    expect(*state, (Item[]){{"a/one/attempt.cu", STEP, 0}, {0}}, none);
    expect(*state, (Item[]){{"a/one/solutions/01a_saxpy/textbook.cu", KERNEL, 0}, {0}}, none);
    expect(*state,
           (Item[]){{"a/one/saxpy.cu", STEP, 0},
                    {"a/one/grading/01b_other/stub/" FILE_NAME, KERNEL, 0},
                    {0}},
           none);
}

static void a_steps_name_hides_no_main_answer(void **state)
{
    expect(*state, (Item[]){{"one/saxpy.cu", KERNEL, 0}, {0}},
           "one|one||other|saxpy.cu was graded as " FILE_NAME "\n");
    expect(*state, (Item[]){{"a/one/saxpy.pdf", OTHER, 0}, {0}},
           "one|one||unclear|saxpy.pdf might hold the answer, but cannot be graded\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(each_lms_names_its_students),
        FIXTURE_TEST(a_steps_file_is_never_the_main_answer),
        FIXTURE_TEST(a_steps_name_hides_no_main_answer),
        FIXTURE_TEST(untidy_names_and_encodings_are_the_same_file),
        FIXTURE_TEST(a_checkout_in_a_zip_in_a_zip_gives_its_own_file),
        FIXTURE_TEST(doubt_is_told_and_no_one_is_dropped),
        FIXTURE_TEST(each_kind_of_file_is_graded_doubted_or_passed_over),
        FIXTURE_TEST(a_source_file_outranks_what_comes_with_it),
        FIXTURE_TEST(blackboards_latest_attempt_counts),
        FIXTURE_TEST(what_is_unsafe_or_too_big_costs_its_sender_alone),
        FIXTURE_TEST(a_download_that_was_cut_short_is_refused_whole),
        FIXTURE_TEST(a_folder_has_a_student_in_each_subfolder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
