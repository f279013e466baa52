// Keeps the list from a compiler's -MMD, and hashes the files in it.
#include "build/dependencies.h"

#include "base/cache.h"
#include "base/files.h"
#include "base/libraries.h"

#include <sys/stat.h>

static char *key_of_list(const char *key)
{
    return cache_key("dependencies", key, NULL);
}

bool dependencies_keep(const Workspace *workspace, const Build *build, const char *key,
                       const char *rule_path, int64_t started)
{
    g_autofree char *rule = NULL;
    if (!g_file_get_contents(rule_path, &rule, NULL, NULL))
        return false;
    // A relative path is in the scratch folder, whose files the key covers already.
    g_autoptr(GRegex) word = g_regex_new("(?<=\\s)/(?:\\\\ |\\S)+", G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) escape = g_regex_new("\\\\([ #])|\\$(\\$)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GString) paths = g_string_new(NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(word, rule, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *written = g_match_info_fetch(match, 0);
        g_autofree char *path = g_regex_replace(escape, written, -1, 0, "\\1\\2", 0, NULL);
        // A name that cannot be read back would hide that file's edits.
        struct stat status;
        if (stat(path, &status) != 0 ||
            status.st_ctim.tv_sec * G_USEC_PER_SEC + status.st_ctim.tv_nsec / 1000 >= started)
            return false;
        if (!library_folders_hold((const char *const *)build->library_folders, path))
            g_string_append_printf(paths, "%s\n", path);
    }
    g_autofree char *list_key = key_of_list(key);
    cache_write(workspace, list_key, paths->str, paths->len + 1);
    return true;
}

char *dependencies_key(const Workspace *workspace, const char *key)
{
    g_autofree char *list_key = key_of_list(key);
    g_autoptr(GBytes) list = cache_read(workspace, list_key);
    if (list == NULL)
        return NULL;
    g_auto(GStrv) paths = g_strsplit(g_bytes_get_data(list, NULL), "\n", -1);
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    for (char **path = paths; *path != NULL && **path != '\0'; path++) {
        hash_add_text(hash, *path);
        hash_add_file(hash, *path);
    }
    return cache_key(key, g_checksum_get_string(hash), NULL);
}
