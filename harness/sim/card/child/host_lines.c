// Reads the child's DWARF. The child is linked with -no-pie, so its addresses are the file's.
#include "sim/card/child/host_lines.h"

#include "base/libraries.h"
#include "base/source.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <glib.h>
#include <glib/gstdio.h>
#include <unistd.h>

enum { MAX_SCOPE_DEPTH = 200, MAX_CACHED = 1 << 16, MAX_SOURCE_BYTES = 1 << 20 };

struct HostLines {
    char *program; // NULL once it has been opened
    char *folder;  // the program's
    char **library_folders;
    int fd;
    Dwarf *dwarf;
    GHashTable *by_address; // -> SimLocation
    GHashTable *sources;    // interned path -> its lines
    GRegex *allocation;
};

HostLines *host_lines_create(const char *program, const char *const *library_folders)
{
    HostLines *lines = g_new(HostLines, 1);
    *lines = (HostLines){
        .program = g_strdup(program),
        .folder = g_path_get_dirname(program ? program : ""),
        .library_folders = g_strdupv((char **)library_folders),
        .fd = -1,
        .by_address = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .sources = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_strfreev),
        .allocation =
            g_regex_new("cuda(?:Malloc|HostAlloc)\\w*\\s*\\([^&,;]*&\\s*([\\w.>-]+)\\s*[,)]",
                        G_REGEX_RAW, 0, NULL),
    };
    return lines;
}

void host_lines_destroy(HostLines *lines)
{
    if (!lines)
        return;
    dwarf_end(lines->dwarf);
    if (lines->fd >= 0)
        close(lines->fd);
    g_free(lines->program);
    g_free(lines->folder);
    g_strfreev(lines->library_folders);
    g_hash_table_unref(lines->by_address);
    g_hash_table_unref(lines->sources);
    g_regex_unref(lines->allocation);
    g_free(lines);
}

const char *host_lines_folder(const HostLines *lines)
{
    return lines->folder;
}

// Sets `*where` if this is a line of the user's.
static void consider(const HostLines *lines, Dwarf_Die *unit, const char *file, uint64_t line,
                     SimLocation *where)
{
    // nvcc's generated files may be kept beside the user's.
    if (!file || line == 0 || line > UINT32_MAX || strstr(file, ".cudafe1."))
        return;
    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    g_autofree char *path =
        g_canonicalize_filename(file, folder && g_path_is_absolute(folder) ? folder : NULL);
    if (!library_folders_hold((const char *const *)lines->library_folders, path))
        *where = (SimLocation){g_intern_string(path), (uint32_t)line};
}

static void consider_call(const HostLines *lines, Dwarf_Die *unit, Dwarf_Die *inlined,
                          SimLocation *where)
{
    Dwarf_Attribute attribute;
    Dwarf_Word file;
    Dwarf_Word line;
    Dwarf_Files *files;
    if (dwarf_formudata(dwarf_attr(inlined, DW_AT_call_file, &attribute), &file) == 0 &&
        dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &line) == 0 &&
        dwarf_getsrcfiles(unit, &files, NULL) == 0)
        consider(lines, unit, dwarf_filesrc(files, file, NULL, NULL), line, where);
}

// Goes down through the scopes that hold the address, so that the innermost call is seen last.
static bool descend(const HostLines *lines, Dwarf_Die *unit, Dwarf_Die *scope, uint64_t address,
                    int depth, SimLocation *where)
{
    Dwarf_Die child;
    if (depth > MAX_SCOPE_DEPTH || dwarf_child(scope, &child) != 0)
        return false;
    do {
        const int tag = dwarf_tag(&child);
        if (tag == DW_TAG_namespace && descend(lines, unit, &child, address, depth + 1, where))
            return true;
        const bool is_code = tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine ||
                             tag == DW_TAG_lexical_block;
        if (is_code && dwarf_haspc(&child, address) == 1) {
            if (tag == DW_TAG_inlined_subroutine)
                consider_call(lines, unit, &child, where);
            descend(lines, unit, &child, address, depth + 1, where);
            return true;
        }
    } while (dwarf_siblingof(&child, &child) == 0);
    return false;
}

static SimLocation look_up(const HostLines *lines, uint64_t address)
{
    SimLocation where = {0};
    Dwarf_Die unit;
    for (Dwarf_CU *cursor = NULL;
         dwarf_get_units(lines->dwarf, cursor, &cursor, NULL, NULL, &unit, NULL) == 0;) {
        if (dwarf_haspc(&unit, address) != 1)
            continue;
        Dwarf_Line *row = dwarf_getsrc_die(&unit, address);
        int line = 0;
        if (row && dwarf_lineno(row, &line) == 0)
            consider(lines, &unit, dwarf_linesrc(row, NULL, NULL), (uint64_t)line, &where);
        if (!where.file)
            descend(lines, &unit, &unit, address, 0, &where);
        break;
    }
    return where;
}

SimLocation host_lines_find(HostLines *lines, const LinkTrace *callers)
{
    if (lines->program && callers->addresses[0]) {
        lines->fd = open(lines->program, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        lines->dwarf = lines->fd >= 0 ? dwarf_begin(lines->fd, DWARF_C_READ) : NULL;
        g_free(lines->program);
        lines->program = NULL;
    }
    if (g_hash_table_size(lines->by_address) > MAX_CACHED)
        g_hash_table_remove_all(lines->by_address);

    for (size_t i = 0; lines->dwarf && i < LINK_CALLERS && callers->addresses[i]; i++) {
        void *key = (void *)callers->addresses[i];
        SimLocation *where = g_hash_table_lookup(lines->by_address, key);
        if (!where) {
            where = g_new(SimLocation, 1);
            *where = look_up(lines, callers->addresses[i]);
            g_hash_table_insert(lines->by_address, key, where);
        }
        if (where->file)
            return *where;
    }
    return (SimLocation){0};
}

static char **read_source(const char *path)
{
    GStatBuf status;
    g_autofree char *text = NULL;
    if (g_lstat(path, &status) == 0 && S_ISREG(status.st_mode) &&
        status.st_size <= MAX_SOURCE_BYTES && g_file_get_contents(path, &text, NULL, NULL))
        return g_strsplit(text, "\n", -1);
    return g_new0(char *, 1);
}

const char *host_lines_allocated_name(HostLines *lines, SimLocation where)
{
    if (!where.file)
        return NULL;
    char **source = g_hash_table_lookup(lines->sources, where.file);
    if (!source) {
        g_autofree char *path = source_locate(where.file, lines->folder);
        source = read_source(path);
        g_hash_table_insert(lines->sources, (void *)where.file, source);
    }
    g_autoptr(GMatchInfo) match = NULL;
    if (where.line > g_strv_length(source) ||
        !g_regex_match(lines->allocation, source[where.line - 1], 0, &match))
        return NULL;
    g_autofree char *name = g_match_info_fetch(match, 1);
    const bool is_ambiguous = g_match_info_next(match, NULL);
    return is_ambiguous ? NULL : g_intern_string(name);
}
