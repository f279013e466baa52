// The results of `workbook bench`, as a table and as JSON.
#include "report/bench.h"

#include <string.h>

enum { BENCH_FORMAT = 1, LEAST_NAME_WIDTH = 22 };

static void clear_row(void *pointer)
{
    BenchRow *row = pointer;
    g_free(row->exercise);
    g_free(row->example);
    g_free(row->peer);
    for (size_t i = 0; i < row->rung_count; i++) {
        g_free(row->rungs[i].file);
        g_free(row->rungs[i].title);
    }
    g_free(row->rungs);
}

Bench *bench_create(const char *device, const char *cuda_version)
{
    Bench *bench = g_new(Bench, 1);
    *bench = (Bench){g_strdup(device), g_strdup(cuda_version), g_array_new(0, 0, sizeof(BenchRow))};
    g_array_set_clear_func(bench->rows, clear_row);
    return bench;
}

void bench_destroy(Bench *bench)
{
    if (bench == NULL)
        return;
    g_free(bench->device);
    g_free(bench->cuda_version);
    g_array_unref(bench->rows);
    g_free(bench);
}

double bench_share_of_limit(const BenchRow *row, double milliseconds)
{
    const double limit_ms = row->peer_is_the_limit ? row->peer_ms : row->copy_ms;
    return milliseconds > 0 ? limit_ms / milliseconds : 0;
}

static int name_width(const BenchRow *row)
{
    size_t width = LEAST_NAME_WIDTH;
    for (size_t i = 0; i < row->rung_count; i++)
        width = MAX(width, strlen(row->rungs[i].title));
    return (int)width;
}

static void append_line(GString *text, const BenchRow *row, const char *name, double milliseconds)
{
    g_string_append_printf(text, "  %-*s", name_width(row), name);
    if (milliseconds <= 0) {
        g_string_append(text, " not timed\n");
        return;
    }
    g_string_append_printf(text, " %8.3f ms", milliseconds);
    if (row->flops > 0)
        g_string_append_printf(text, " %6.1f TFLOP/s", row->flops / milliseconds / 1e9);
    else
        g_string_append_printf(text, " %6.0f GB/s", row->bytes / milliseconds / 1e6);
    if (!row->peer_is_the_limit && row->copy_ms > 0)
        g_string_append_printf(text, " %6.1f%% of copy", 100 * row->copy_ms / milliseconds);
    if (row->peer_ms > 0)
        g_string_append_printf(text, " %6.3fx peer", row->peer_ms / milliseconds);
    g_string_append_c(text, '\n');
}

char *bench_row_to_text(const BenchRow *row)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s (%s)\n", row->exercise, row->example);
    append_line(text, row, "textbook", row->textbook_ms);
    for (size_t i = 0; i < row->rung_count; i++)
        append_line(text, row, row->rungs[i].title, row->rungs[i].milliseconds);
    append_line(text, row, "tuned", row->tuned_ms);
    if (row->peer != NULL)
        append_line(text, row, row->peer, row->peer_ms);
    if (!row->peer_is_the_limit)
        append_line(text, row, "device copy", row->copy_ms);
    return g_string_free(text, FALSE);
}

// NULL where there are none.
static json_t *rungs_to_json(const BenchRow *row)
{
    json_t *rungs = row->rung_count > 0 ? json_array() : NULL;
    for (size_t i = 0; i < row->rung_count; i++) {
        const BenchRung *rung = &row->rungs[i];
        json_array_append_new(rungs, json_pack("{ss ss sf}", "file", rung->file, "title",
                                               rung->title, "ms", rung->milliseconds));
    }
    return rungs;
}

json_t *bench_to_json(const Bench *bench)
{
    json_t *rows = json_array();
    for (guint i = 0; i < bench->rows->len; i++) {
        const BenchRow *row = &g_array_index(bench->rows, BenchRow, i);
        json_array_append_new(
            rows, json_pack("{ss ss ss? sf sf sb sf sf sf sf so*}", "chapter", row->exercise,
                            "example", row->example, "peer", row->peer, "bytes", row->bytes,
                            "flops", row->flops, "peer_is_the_limit", row->peer_is_the_limit,
                            "textbook_ms", row->textbook_ms, "tuned_ms", row->tuned_ms, "peer_ms",
                            row->peer_ms, "copy_ms", row->copy_ms, "rungs", rungs_to_json(row)));
    }
    return json_pack("{si ss ss so}", "format", BENCH_FORMAT, "device", bench->device, "cuda",
                     bench->cuda_version, "rows", rows);
}
