// Guards the files that outputs would replace.
#include "base/output.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

bool output_may_replace(const char *path, OutputKind kind, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0 || S_ISCHR(status.st_mode) || S_ISFIFO(status.st_mode))
        return true;
    if (S_ISREG(status.st_mode) && (status.st_size == 0 || kind.recognises(path, kind.context)))
        return true;
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_EXIST,
                "%s exists and is not %s, so it is left as it is. Name another file.", path,
                kind.name);
    return false;
}

bool output_begins_like(const char *path, const void *pattern)
{
    char beginning[1024] = {0};
    FILE *file = fopen(path, "rbe");
    if (file == NULL)
        return false;
    const bool is_read = fread(beginning, 1, sizeof beginning - 1, file) > 0;
    fclose(file);
    return is_read && g_regex_match_simple(pattern, beginning, G_REGEX_RAW | G_REGEX_ANCHORED, 0);
}

static bool write_through(const char *path, const char *text, GError **error)
{
    FILE *file = fopen(path, "ae");
    const bool is_written = file != NULL && fputs(text, file) >= 0;
    if (file != NULL && fclose(file) == 0 && is_written)
        return true;
    g_set_error(error, G_FILE_ERROR, (gint)g_file_error_from_errno(errno), "cannot write %s: %s",
                path, g_strerror(errno));
    return false;
}

bool output_write(const char *path, OutputKind kind, const char *text, GError **error)
{
    if (!output_may_replace(path, kind, error))
        return false;
    // Renaming onto /dev/stdout would replace the link, and not what it leads to.
    struct stat status;
    const bool is_stream = stat(path, &status) == 0 &&
                           (!S_ISREG(status.st_mode) ||
                            (status.st_size == 0 && g_file_test(path, G_FILE_TEST_IS_SYMLINK)));
    return is_stream ? write_through(path, text, error)
                     : g_file_set_contents(path, text, -1, error);
}
