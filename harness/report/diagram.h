// What the pictures show, apart from how they are drawn. The caller frees every `char *`
// that is not const.
#pragma once

#include "report/result.h"

enum {
    SECTOR_BYTES = 32,
    BANKS = 32,
    BANK_BYTES = 4,
    MAX_DIAGRAM_ROWS = 2 * WARP_LANES, // a lane's access may straddle two sectors
};

// One sector, or one bank, that a request touches.
typedef struct {
    uint64_t place; // the sector's first byte, or the bank's number
    uint32_t lanes; // a bit for each lane that touches it
    uint32_t bytes; // of a sector: a bit for each byte that some lane asked for
    uint32_t words; // of a bank: how many different words the lanes want from it
} DiagramRow;

typedef struct {
    DiagramRow rows[MAX_DIAGRAM_ROWS]; // sectors by address; banks with the longest queue first
    size_t row_count;
} WarpDiagram;

WarpDiagram warp_diagram(const WarpPicture *picture);

// "Warp 0 of block (0,0,0) reads `tile`, 4 bytes a lane, at bytes 0, 128, 256, ..."
char *warp_caption(const WarpPicture *picture);

// "4 of 32 bytes used", or "32 different words".
char *diagram_row_note(const WarpPicture *picture, const DiagramRow *row);

// Explains the unit of cost.
const char *warp_legend(const WarpPicture *picture);

// The cost in its unit, "32 sectors"; and the textbook's, which is NULL if it has no such request.
char *warp_cost(const WarpPicture *picture);
char *warp_textbook_cost(const WarpPicture *picture);

// How much of a full bar stands for `cost`, on the scale that the two costs share.
double warp_bar_share(const WarpPicture *picture, double cost);

// A copy of `map` with cells merged until it fits. NULL if there is nothing to draw.
OutputMap *output_map_shrink(const OutputMap *map, uint32_t most_columns, uint32_t most_rows);

// "`d_out`, 64 wide and 48 high; each cell is 2 x 4 elements"
char *output_map_caption(const OutputMap *map);
