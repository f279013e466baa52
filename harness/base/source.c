// Reads a file however its editor saved it.
#include "base/source.h"

#include "base/workspace.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdint.h>
#include <string.h>

// C source begins with an ASCII character, so a zero in the first two bytes betrays UTF-16 even
// when there is no byte order mark.
static const char *encoding_of(const uint8_t *bytes, size_t length)
{
    if (length >= 2 && ((bytes[0] == 0xFF && bytes[1] == 0xFE) || (bytes[0] && !bytes[1])))
        return "UTF-16LE";
    if (length >= 2 && ((bytes[0] == 0xFE && bytes[1] == 0xFF) || (!bytes[0] && bytes[1])))
        return "UTF-16BE";
    // What else is not UTF-8 differs from ASCII only in comments and strings, and Latin-1 takes
    // every byte.
    return g_utf8_validate_len((const char *)bytes, length, NULL) ? "UTF-8" : "ISO-8859-1";
}

static bool refuse_size(size_t length, GError **error)
{
    if (length > SOURCE_MAX_BYTES)
        g_set_error(error, WORKBOOK_ERROR, 0, "it has %zu bytes, and a source file may have %d",
                    length, SOURCE_MAX_BYTES);
    return length > SOURCE_MAX_BYTES;
}

char *source_decode(const void *bytes, size_t length, GError **error)
{
    if (refuse_size(length, error))
        return NULL;
    if (length == 0)
        return g_strdup("");
    gsize text_length = 0;
    g_autofree char *text = g_convert(bytes, (gssize)length, "UTF-8", encoding_of(bytes, length),
                                      NULL, &text_length, NULL);
    if (text == NULL || strlen(text) != text_length) {
        g_set_error(error, WORKBOOK_ERROR, 0, "it is not a text file");
        return NULL;
    }
    const char *byte_order_mark = "\xEF\xBB\xBF";
    GString *clean = g_string_new(
        text + (g_str_has_prefix(text, byte_order_mark) ? strlen(byte_order_mark) : 0));
    size_t kept = 0;
    for (size_t i = 0; i < clean->len; i++) {
        if (clean->str[i] != '\r')
            clean->str[kept++] = clean->str[i];
        else if (clean->str[i + 1] != '\n')
            clean->str[kept++] = '\n';
    }
    return g_string_free(g_string_truncate(clean, kept), FALSE);
}

char *source_read(const char *path, GError **error)
{
    GStatBuf status;
    g_autofree char *bytes = NULL;
    gsize length = 0;
    char *text = NULL;
    if (g_stat(path, &status) != 0)
        g_set_error_literal(error, G_FILE_ERROR, (gint)g_file_error_from_errno(errno),
                            g_strerror(errno));
    else if (!S_ISREG(status.st_mode))
        g_set_error(error, WORKBOOK_ERROR, 0, "it is not a file");
    else if (!refuse_size((size_t)status.st_size, error) &&
             g_file_get_contents(path, &bytes, &length, error))
        text = source_decode(bytes, length, error);
    if (text == NULL)
        g_prefix_error(error, "cannot read %s: ", path);
    return text;
}

char *source_locate(const char *path, const char *program_folder)
{
    g_autofree char *name = g_path_get_basename(path);
    return g_file_test(path, G_FILE_TEST_EXISTS) ? g_strdup(path)
                                                 : g_build_filename(program_folder, name, NULL);
}

unsigned source_line_at(const char *text, const char *place)
{
    unsigned line = 1;
    for (; text < place; text++)
        line += *text == '\n';
    return line;
}

char *source_hash(const char *path)
{
    g_autofree char *text = path != NULL ? source_read(path, NULL) : NULL;
    return text != NULL ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1) : NULL;
}
