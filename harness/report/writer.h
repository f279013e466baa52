// Lays text out for a terminal. Whatever goes through a Writer is safe to print, whoever wrote it.
#pragma once

#include "report/result.h"

#include <stdio.h>

typedef struct {
    bool colour;
    uint32_t columns;
} TextStyle;

// Follows NO_COLOR, and the terminal behind `stream` if there is one.
TextStyle text_style_for(FILE *stream);

typedef enum { INK_PLAIN, INK_BOLD, INK_DIM, INK_RED, INK_GREEN, INK_YELLOW, INK_BLUE } Ink;

typedef struct {
    GString *text;
    TextStyle style;
    size_t column; // where the next character lands
} Writer;

Ink verdict_ink(Verdict verdict);

Writer writer_start(TextStyle style);

// Each ends the writer: the first returns its text, which the caller frees.
char *writer_finish(Writer *writer);
void writer_print(Writer *writer, FILE *stream);

// Adds to the current line, and never wraps.
void writer_put(Writer *writer, Ink ink, const char *format, ...) G_GNUC_PRINTF(3, 4);

// Adds spaces up to `column`.
void writer_pad(Writer *writer, size_t column);
void writer_end_line(Writer *writer);

// Ends the line, and leaves one empty line, unless nothing was written yet.
void writer_gap(Writer *writer);

// Adds prose and ends the line. It wraps between words, to lines that start at `indent`, and keeps
// a short `quoted command` or (aside) in one piece.
void writer_wrap(Writer *writer, size_t indent, Ink ink, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

// Writes at most `most_rows` rows of `text` with its spacing kept, each behind a bar at `indent`.
// The first row goes on the current line.
void writer_quote(Writer *writer, size_t indent, const char *text, size_t most_rows);

// How a student in the current folder runs the workbook: "./workbook", or "workbook" if installed.
const char *workbook_command(void);

// `path`, relative to the current folder if it is under it. The caller frees it.
char *path_for_display(const char *path);
