// The arithmetic behind the pictures.
#include "samples.h"

#include "report/diagram.h"

static WarpDiagram diagram_of(bool is_shared, uint32_t access_bytes, uint64_t stride)
{
    const WarpPicture picture = strided_picture(is_shared, access_bytes, stride);
    return warp_diagram(&picture);
}

static void neighbouring_floats_fill_four_sectors(void **state G_GNUC_UNUSED)
{
    const WarpPicture picture = strided_picture(false, 4, 4);
    const WarpDiagram diagram = warp_diagram(&picture);
    assert_int_equal(diagram.row_count, 4);
    assert_int_equal(diagram.rows[1].place, 32);
    assert_int_equal(diagram.rows[1].lanes, 0xff00);
    assert_int_equal(diagram.rows[1].bytes, UINT32_MAX);
}

static void idle_lanes_touch_nothing(void **state G_GNUC_UNUSED)
{
    WarpPicture picture = strided_picture(false, 4, 128);
    picture.active_lanes = 1U << 5 | 1U << 31;
    assert_int_equal(warp_diagram(&picture).row_count, 2);
    g_autofree char *caption = warp_caption(&picture);
    assert_contains(caption, ": lane 5 at byte 640, lane 31 at 3968.");
}

static void a_bank_counts_different_words(void **state G_GNUC_UNUSED)
{
    assert_int_equal(diagram_of(true, 4, 128).rows[0].words, 32); // a column of a 32 x 32 tile
    assert_int_equal(diagram_of(true, 4, 132).rows[0].words, 1);  // and of a padded one
    assert_int_equal(diagram_of(true, 4, 0).rows[0].words, 1);    // a broadcast
    assert_int_equal(diagram_of(true, 1, 1).row_count, 8);        // four bytes share a word
    assert_int_equal(diagram_of(true, 16, 128).row_count, 4);     // a float4 spans four banks
}

static void assert_shrinks_to(OutputMap map, uint32_t columns, uint32_t rows, const char *cells)
{
    OutputMap *small = output_map_shrink(&map, columns, rows);
    assert_string_equal(small->cells, cells);
    output_map_destroy(small);
}

static void a_merged_cell_shows_the_worst(void **state G_GNUC_UNUSED)
{
    char cells[] = "....u"
                   "...xu"
                   "u....";
    const OutputMap map = {NULL, 5, 3, 1, 1, 5, 3, cells};
    assert_shrinks_to(map, 3, 2, ".xuu..");
    assert_shrinks_to(map, 64, 12, cells);
}

static void an_array_is_merged_along_its_length(void **state G_GNUC_UNUSED)
{
    char cells[] = "...."
                   "..uu"
                   "ux  ";
    assert_shrinks_to((OutputMap){NULL, 10, 1, 1, 1, 4, 3, cells}, 3, 2, "...ux ");
}

static void a_map_that_disagrees_with_its_size_is_not_drawn(void **state G_GNUC_UNUSED)
{
    char cells[] = "...";
    const OutputMap map = {NULL, 4, 4, 1, 1, 4, 4, cells};
    assert_null(output_map_shrink(&map, 64, 12));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(neighbouring_floats_fill_four_sectors),
        cmocka_unit_test(idle_lanes_touch_nothing),
        cmocka_unit_test(a_bank_counts_different_words),
        cmocka_unit_test(a_merged_cell_shows_the_worst),
        cmocka_unit_test(an_array_is_merged_along_its_length),
        cmocka_unit_test(a_map_that_disagrees_with_its_size_is_not_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
