// Lays text out for a terminal: colour, wrapping and quoting.
#include "report/writer.h"

#include "report/wording.h"

#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    DEFAULT_COLUMNS = 80,
    LEAST_COLUMNS = 40,
    MOST_PROSE_COLUMNS = 100, // longer lines are hard to read
    MOST_COLUMNS = 1000,
    LONGEST_UNBROKEN_QUOTE = 36,
    LEAST_ROOM = 8,
};

TextStyle text_style_for(FILE *stream)
{
    const bool is_terminal = isatty(fileno(stream));
    const char *no_colour = g_getenv("NO_COLOR");
    const char *stated_columns = g_getenv("COLUMNS");
    guint64 columns = DEFAULT_COLUMNS;
    struct winsize size;
    if (is_terminal && ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
        columns = size.ws_col;
    else if (stated_columns)
        g_ascii_string_to_unsigned(stated_columns, 10, 1, MOST_COLUMNS, &columns, NULL);
    return (TextStyle){
        .colour =
            is_terminal && !(no_colour && *no_colour) && g_strcmp0(g_getenv("TERM"), "dumb") != 0,
        .columns = (uint32_t)columns,
    };
}

Ink verdict_ink(Verdict verdict)
{
    static const Ink inks[] = {
        [VERDICT_PASS] = INK_GREEN, [VERDICT_SLOW] = INK_YELLOW,  [VERDICT_FAIL] = INK_RED,
        [VERDICT_TODO] = INK_BLUE,  [VERDICT_ERROR] = INK_YELLOW,
    };
    return inks[verdict];
}

Writer writer_start(TextStyle style)
{
    style.columns = style.columns ? MAX(style.columns, LEAST_COLUMNS) : DEFAULT_COLUMNS;
    return (Writer){.text = g_string_new(NULL), .style = style};
}

char *writer_finish(Writer *writer)
{
    return g_string_free(g_steal_pointer(&writer->text), FALSE);
}

void writer_print(Writer *writer, FILE *stream)
{
    g_autofree char *text = writer_finish(writer);
    fputs(text, stream);
    fflush(stream);
}

static size_t character_width(const char *at)
{
    const gunichar character = g_utf8_get_char(at);
    if (g_unichar_iszerowidth(character))
        return 0;
    return g_unichar_iswide(character) ? 2 : 1;
}

static size_t span_width(const char *start, const char *end)
{
    size_t width = 0;
    for (const char *at = start; at < end; at = g_utf8_next_char(at))
        width += character_width(at);
    return width;
}

// The end of as much of the span as fits in `room` columns.
static const char *span_fit(const char *start, const char *end, size_t room)
{
    size_t width = 0;
    const char *at = start;
    while (at < end && (width += character_width(at)) <= room)
        at = g_utf8_next_char(at);
    return at;
}

static void put_span(Writer *writer, Ink ink, const char *start, const char *end)
{
    static const char *const codes[] = {
        [INK_BOLD] = "1",     [INK_DIM] = "2",       [INK_RED] = "1;31",
        [INK_GREEN] = "1;32", [INK_YELLOW] = "1;33", [INK_BLUE] = "36",
    };
    const bool is_coloured = writer->style.colour && ink != INK_PLAIN && start < end;
    if (is_coloured)
        g_string_append_printf(writer->text, "\033[%sm", codes[ink]);
    g_string_append_len(writer->text, start, end - start);
    if (is_coloured)
        g_string_append(writer->text, "\033[0m");
    writer->column += span_width(start, end);
}

G_GNUC_PRINTF(1, 0) static char *format_one_line(const char *format, va_list arguments)
{
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    return g_strdelimit(printable_text(raw), "\n", ' ');
}

void writer_put(Writer *writer, Ink ink, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = format_one_line(format, arguments);
    va_end(arguments);
    put_span(writer, ink, text, text + strlen(text));
}

void writer_pad(Writer *writer, size_t column)
{
    for (; writer->column < column; writer->column++)
        g_string_append_c(writer->text, ' ');
}

void writer_end_line(Writer *writer)
{
    while (writer->text->len > 0 && writer->text->str[writer->text->len - 1] == ' ')
        g_string_truncate(writer->text, writer->text->len - 1);
    g_string_append_c(writer->text, '\n');
    writer->column = 0;
}

void writer_gap(Writer *writer)
{
    if (writer->column > 0)
        writer_end_line(writer);
    if (writer->text->len > 0 && !g_str_has_suffix(writer->text->str, "\n\n"))
        writer_end_line(writer);
}

static const char *word_end(const char *at)
{
    for (; *at && *at != ' '; at++) {
        const char *closing =
            *at == '`' || *at == '(' ? strchr(at + 1, *at == '(' ? ')' : '`') : NULL;
        if (closing && closing - at <= LONGEST_UNBROKEN_QUOTE)
            at = closing;
    }
    return at;
}

// The end of the words that fit in `room` columns: `start` if not even one does.
static const char *words_that_fit(const char *start, size_t room)
{
    const char *end = start;
    while (*end) {
        const char *longer = word_end(end + strspn(end, " "));
        if (span_width(start, longer) > room)
            break;
        end = longer;
    }
    return end;
}

void writer_wrap(Writer *writer, size_t indent, Ink ink, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = format_one_line(format, arguments);
    va_end(arguments);

    const size_t width = MAX(MIN(writer->style.columns, MOST_PROSE_COLUMNS), indent + LEAST_ROOM);
    const char *at = g_strstrip(text);
    do {
        writer_pad(writer, indent);
        const char *end = words_that_fit(at, width - MIN(writer->column, width));
        // A word longer than a line is most likely a path, which is of use only in one piece.
        if (end == at && writer->column == indent)
            end = word_end(at);
        put_span(writer, ink, at, end);
        writer_end_line(writer);
        at = end + strspn(end, " ");
    } while (*at);
}

void writer_quote(Writer *writer, size_t indent, const char *text, size_t most_rows)
{
    g_autofree char *clean = printable_text(text);
    const size_t room = MAX(writer->style.columns, indent + 2 + LEAST_ROOM) - indent - 2;
    const char *at = g_strchomp(clean);
    size_t rows = 0;
    do {
        writer_pad(writer, indent);
        writer_put(writer, INK_DIM, "|");
        writer_pad(writer, indent + 2);
        if (rows++ == most_rows) {
            writer_put(writer, INK_DIM, "...");
            writer_end_line(writer);
            return;
        }
        const char *line_end = strchrnul(at, '\n');
        const char *end = span_fit(at, line_end, room);
        const char *space = end < line_end ? memrchr(at, ' ', (size_t)(end - at)) : NULL;
        if (space && space - at > (end - at) / 2)
            end = space + 1;
        put_span(writer, INK_PLAIN, at, end);
        writer_end_line(writer);
        at = *end == '\n' ? end + 1 : end;
    } while (*at);
}

const char *workbook_command(void)
{
    // From a checkout's top, from its build folder, and from an exercise's.
    static const char *const launchers[] = {"./workbook", "../workbook", "../../workbook"};
    for (size_t i = 0; i < G_N_ELEMENTS(launchers); i++)
        if (g_file_test(launchers[i], G_FILE_TEST_IS_REGULAR))
            return launchers[i];
    return "workbook";
}

char *path_for_display(const char *path)
{
    // The two differ where the shell reached the folder through a symbolic link.
    g_autofree char *as_typed = g_get_current_dir();
    g_autofree char *resolved = getcwd(NULL, 0);
    const char *const folders[] = {as_typed, resolved};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        if (folders[i] && g_str_has_prefix(path, folders[i]) && path[strlen(folders[i])] == '/')
            return g_strdup(path + strlen(folders[i]) + 1);
    return g_strdup(path);
}
