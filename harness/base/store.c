// Writes files by renaming.
#include "base/store.h"

#include "base/workspace.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool store_fail(const char *action, const char *path, GError **error)
{
    g_set_error(error, WORKBOOK_ERROR, 0, "cannot %s %s: %s", action, path, g_strerror(errno));
    return false;
}

unsigned store_numbered_folder(const char *parent, GError **error)
{
    if (!store_folder(parent, error))
        return 0;
    for (unsigned number = 1;; number++) {
        g_autofree char *folder = g_strdup_printf("%s/%u", parent, number);
        if (mkdir(folder, 0777) == 0)
            return number;
        if (errno != EEXIST) {
            store_fail("make the folder", folder, error);
            return 0;
        }
    }
}

bool store_folder(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, 0777) == 0 || store_fail("make the folder", path, error);
}

static bool store_with_mode(const char *path, const char *bytes, gssize length, int mode,
                            GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return store_folder(folder, error) &&
           g_file_set_contents_full(
               path, bytes, length,
               G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, mode, error);
}

bool store_bytes(const char *path, const char *bytes, gssize length, GError **error)
{
    return store_with_mode(path, bytes, length, 0666, error);
}

bool store_copy(const char *from, const char *path, GError **error)
{
    g_autofree char *bytes = NULL;
    gsize length = 0;
    const int mode = g_file_test(from, G_FILE_TEST_IS_EXECUTABLE) ? 0777 : 0666;
    return g_file_get_contents(from, &bytes, &length, error) &&
           store_with_mode(path, bytes, (gssize)length, mode, error);
}

bool store_json(const char *path, json_t *object, GError **error)
{
    json_object_set_new(object, "format", json_integer(STORE_FORMAT));
    char *text = json_dumps(object, JSON_INDENT(1) | JSON_REAL_PRECISION(12));
    const bool stored = store_bytes(path, text, -1, error);
    free(text);
    return stored;
}

json_t *store_load_json(const char *path, GError **error)
{
    json_error_t problem;
    g_autoptr(json_t) json = json_load_file(path, 0, &problem);
    if (json_integer_value(json_object_get(json, "format")) == STORE_FORMAT)
        return g_steal_pointer(&json);
    g_set_error(error, WORKBOOK_ERROR, 0, "cannot read %s: %s", path,
                json == NULL ? problem.text : "another version of the workbook wrote it");
    return NULL;
}

const char *store_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

json_t *store_object(json_t *parent, const char *key)
{
    if (!json_is_object(json_object_get(parent, key)))
        json_object_set_new(parent, key, json_object());
    return json_object_get(parent, key);
}

char *store_safe_name(const char *text)
{
    enum { MOST_BYTES = 100, HASH_DIGITS = 10 };
    GString *name = g_string_new(NULL);
    for (const char *at = text; *at != '\0' && name->len < MOST_BYTES; at = g_utf8_next_char(at)) {
        const gunichar letter = g_utf8_get_char(at);
        const bool is_safe = g_unichar_isalnum(letter) || (at > text && strchr("-_.@", *at));
        g_string_append_unichar(name, is_safe ? letter : '_');
    }
    if (name->len == 0 || !g_str_equal(name->str, text)) {
        g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
        g_string_append_printf(name, "_%.*s", HASH_DIGITS, hash);
    }
    return g_string_free(name, FALSE);
}
