// Words each chapter's saved result as one line of a list.
#include "cli/standing.h"

#include "grade/progress.h"
#include "report/wording.h"

#include <string.h>

enum { NAME_COLUMN = 2, NAME_GAP = 2, VERDICT_WIDTH = 7 };

Result *standing_current_result(const Context *context, const Chapter *chapter)
{
    g_autoptr(Result) result = progress_load(context->workspace, chapter);
    return result && progress_is_current(context->workspace, result, chapter)
               ? g_steal_pointer(&result)
               : NULL;
}

bool standing_has_passed(const Context *context, const Chapter *chapter)
{
    g_autoptr(Result) result = standing_current_result(context, chapter);
    return result && result->verdict == VERDICT_PASS;
}

const Chapter *standing_next_unfinished(const Context *context, const char *name)
{
    const GPtrArray *chapters = context->chapters;
    guint current = 0;
    while (current < chapters->len && chapters->pdata[current] != chapters_find(chapters, name))
        current++;
    for (guint step = 1; step < chapters->len; step++) {
        const Chapter *chapter = chapters->pdata[(current + step) % chapters->len];
        if (!standing_has_passed(context, chapter))
            return chapter;
    }
    return NULL;
}

static void write_result(Writer *writer, const Result *result)
{
    g_autofree char *score = score_summary(result);
    writer_put(writer, verdict_ink(result->verdict), "%-*s", VERDICT_WIDTH,
               verdict_name(result->verdict));
    writer_put(writer, INK_PLAIN, "%-12s", score);
    if (result->medal != MEDAL_NONE) {
        writer_put(writer, INK_YELLOW, "%s medal", medal_name(result->medal));
    } else if (result->findings->len > 0) {
        const Finding *leading = result->findings->pdata[0];
        writer_put(writer, INK_DIM, "%s", finding_kind_name(leading->kind));
    }
}

static void write_standing(Writer *writer, const Context *context, const Chapter *chapter)
{
    g_autoptr(Result) result = progress_load(context->workspace, chapter);
    if (chapter->fault != NULL)
        writer_put(writer, verdict_ink(VERDICT_ERROR), "its grading data is broken");
    else if (chapter_is_untouched(chapter))
        writer_put(writer, INK_DIM, "not started");
    else if (!result)
        writer_put(writer, INK_PLAIN, "not graded yet");
    else if (!progress_is_current(context->workspace, result, chapter))
        writer_put(writer, INK_PLAIN, "edited since it was graded (%s)",
                   verdict_name(result->verdict));
    else
        write_result(writer, result);
}

void write_standings(Writer *writer, const Context *context, const Chapter *marked)
{
    size_t longest = 0;
    for (guint i = 0; i < context->chapters->len; i++)
        longest = MAX(longest, strlen(((const Chapter *)context->chapters->pdata[i])->name));

    for (guint i = 0; i < context->chapters->len; i++) {
        const Chapter *chapter = context->chapters->pdata[i];
        writer_put(writer, chapter == marked ? INK_BOLD : INK_PLAIN, "%-*s%s", NAME_COLUMN,
                   chapter == marked ? ">" : "", chapter->name);
        writer_pad(writer, NAME_COLUMN + longest + NAME_GAP);
        write_standing(writer, context, chapter);
        writer_end_line(writer);
    }
    writer_gap(writer);
    write_progress_bar(writer, context);
}

void write_progress_bar(Writer *writer, const Context *context)
{
    guint passed = 0;
    writer_put(writer, INK_PLAIN, "[");
    for (guint i = 0; i < context->chapters->len; i++) {
        const bool has_passed = standing_has_passed(context, context->chapters->pdata[i]);
        passed += has_passed;
        writer_put(writer, has_passed ? INK_GREEN : INK_DIM, "%c", has_passed ? '#' : '.');
    }
    writer_put(writer, INK_PLAIN, "] %u of %u chapter%s passed", passed, context->chapters->len,
               plural(context->chapters->len));
    writer_end_line(writer);
}
