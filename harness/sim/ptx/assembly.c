// Reads a source the first time that it matters, and notes each line's statement.
#include "sim/ptx/assembly.h"

#include "base/source.h"

#define SKIPPED "//[^\\n]*|/\\*.*?\\*/|\"(?:\\\\.|[^\"\\\\\\n])*+\""
#define STATEMENT "\\b(?:__)?asm(?:__)?\\b[\\s\\w]*+(\\((?:" SKIPPED "|[^()\"/]++|/|(?1))*+\\))"

// By line: where its statement begins, or 0.
static GArray *find_starts(const char *text)
{
    GArray *const starts = g_array_new(FALSE, TRUE, sizeof(uint32_t));
    g_autoptr(GRegex) regex =
        g_regex_new(SKIPPED "|" STATEMENT, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    const char *place = text;
    uint32_t line = 1;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int begin, end;
        if (g_match_info_get_match_count(match) < 2 ||
            !g_match_info_fetch_pos(match, 0, &begin, &end))
            continue;
        const uint32_t first = line + source_line_at(place, text + begin) - 1;
        place = text + end;
        line = first + source_line_at(text + begin, place) - 1;
        g_array_set_size(starts, line + 1);
        for (uint32_t i = first; i <= line; i++)
            g_array_index(starts, uint32_t, i) = first;
    }
    return starts;
}

SimLocation ptx_assembly_start(PtxProgram *program, SimLocation where)
{
    if (!where.file || !program->source_folder)
        return where;
    GArray *starts = g_hash_table_lookup(program->assembly_starts, where.file);
    if (!starts) {
        g_autofree char *path = source_locate(where.file, program->source_folder);
        g_autofree char *text = source_read(path, NULL);
        starts = find_starts(text ? text : "");
        g_hash_table_insert(program->assembly_starts, (void *)where.file, starts);
    }
    if (where.line < starts->len && g_array_index(starts, uint32_t, where.line) != 0)
        where.line = g_array_index(starts, uint32_t, where.line);
    return where;
}
