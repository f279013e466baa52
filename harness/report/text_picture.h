// The terminal's pictures and tables.
#pragma once

#include "report/writer.h"

void write_warp_picture(Writer *writer, const WarpPicture *picture);
void write_output_map(Writer *writer, const OutputMap *map);

typedef struct {
    const char *heading;
    const GArray *counts; // of Count; NULL for what could not be counted
} CountColumn;

// Sets the columns side by side, with a row for each measure that any of them has.
void write_count_table(Writer *writer, const CountColumn *columns, size_t column_count);
