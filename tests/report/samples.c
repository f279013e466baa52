// Results for the renderers' tests, and assertions about text.
#include "samples.h"

#include "report/advice.h"

#include <string.h>

static const char source_text[] = "__global__ void transpose_tiles(const float *in, float *out)\n"
                                  "{\n"
                                  "    tile[ty][tx] = in[y * width + x];\n"
                                  "    // TODO 1: wait\n"
                                  "    out[out_y * height + out_x] =\n"
                                  "        tile[tx][ty];\n"
                                  "}\n";

Result *sample_result(Verdict verdict)
{
    Result *result = result_create("04_tiles", "04_tiles", "sim", 7);
    g_autofree char *folder = g_get_current_dir();
    g_autofree char *path = g_build_filename(folder, "chapters", "04_tiles", "tiles.cu", NULL);
    result_add_source(result, "tiles.cu", path, source_text);
    const bool is_right = verdict == VERDICT_PASS || verdict == VERDICT_SLOW;
    result->verdict = verdict;
    result->parts[PART_CORRECTNESS] = (Part){true, NULL, is_right ? 60 : 0, 60};
    result->parts[PART_TECHNIQUE] = (Part){true, NULL, verdict == VERDICT_PASS ? 25 : 0, 25};
    result->parts[PART_SPEED] = (Part){false, g_strdup("there is no GPU"), 0, 15};
    result->score = result->parts[PART_CORRECTNESS].earned + result->parts[PART_TECHNIQUE].earned;
    result->max_score = 85;
    return result;
}

static Finding *add_finding(Result *result, FindingKind kind, const char *pattern,
                            const char *message)
{
    Finding *finding = finding_create(kind, "%s", message);
    finding->pattern = g_strdup(pattern);
    finding->example = g_strdup("width 64, height 48");
    finding_add_advice(finding);
    g_ptr_array_add(result->findings, finding);
    return finding;
}

Result *sample_race(void)
{
    Result *result = sample_result(VERDICT_FAIL);
    Finding *race =
        add_finding(result, FINDING_RACE, "shared", "race on shared memory in `transpose_tiles`");
    race->detail = g_strdup("Two threads of block (0,0,0) use bytes 4..7 of `tile`.");
    race->lesson = g_strdup("Sharing a tile");
    race->repeats = 1200;
    finding_add_site(race, "tiles.cu", 3, "thread (1,0,0) writes");
    finding_add_site(race, "tiles.cu", 5, "thread (0,1,0) reads");
    add_finding(result, FINDING_LEAK, NULL, "256 bytes are never freed");
    return result;
}

static OutputMap *make_map(const char *buffer)
{
    const OutputMap map = {g_strdup(buffer), 8, 6, 2, 2, 4, 3, g_strdup("...u.x.uuuuu")};
    return g_memdup2(&map, sizeof map);
}

Result *sample_wrong_output(void)
{
    Result *result = sample_result(VERDICT_FAIL);
    add_finding(result, FINDING_WRONG_OUTPUT, "edges-unwritten", "`d_out` is wrong");
    result->map = make_map("d_out");
    return result;
}

WarpPicture strided_picture(bool is_shared, uint32_t access_bytes, uint64_t stride)
{
    WarpPicture picture = {.is_shared = is_shared,
                           .active_lanes = UINT32_MAX,
                           .access_bytes = access_bytes,
                           .cost = WARP_LANES,
                           .textbook_cost = is_shared ? 1 : 4};
    for (uint64_t lane = 0; lane < WARP_LANES; lane++)
        picture.offsets[lane] = lane * stride;
    return picture;
}

static CountRow *make_counts(const char *kernel, uint32_t line)
{
    CountRow *row = count_row_create(kernel, "tiles.cu", line);
    counts_append(row->counts, "global_store_requests", 1024);
    counts_append(row->counts, "global_store_sectors", 32768);
    return row;
}

Result *sample_strided(bool is_shared, uint64_t stride)
{
    Result *result = sample_result(VERDICT_SLOW);
    Finding *finding = add_finding(result, is_shared ? FINDING_BANK_CONFLICT : FINDING_UNCOALESCED,
                                   NULL, "this access strides");
    finding_add_site(finding, "tiles.cu", 5, NULL);
    const WarpPicture picture = strided_picture(is_shared, 4, stride);
    finding->picture = g_memdup2(&picture, sizeof picture);
    g_ptr_array_add(result->kernels, make_counts("transpose_tiles", 9));
    g_ptr_array_add(result->kernels, make_counts("transpose_tiles", 9));
    g_ptr_array_add(result->lines, make_counts(NULL, 5));
    return result;
}

Result *sample_filled_with(const char *text)
{
    Result *result = result_create("04_tiles", "04_tiles", "sim", 7);
    result->verdict = VERDICT_FAIL;
    result_add_source(result, text, text, text);
    result_add_note(result, "%s", text);
    result->map = make_map(text);
    result->timing.student_ms = 1;
    g_ptr_array_add(result->kernels, make_counts(text, 1));

    Finding *finding = finding_create(FINDING_WRONG_OUTPUT, "%s", text);
    finding_add_site(finding, text, 1, text);
    const WarpPicture picture = strided_picture(false, 4, 128);
    finding->picture = g_memdup2(&picture, sizeof picture);
    g_ptr_array_add(result->findings, finding);

    char **const fields[] = {
        &result->reason,  &result->program_output, &result->counted_example,
        &finding->detail, &finding->example,       &result->parts[PART_SPEED].why_not_checked,
        &finding->why,    &finding->next,          &result->timing.device,
        &finding->lesson, &finding->tool_output,   &finding->picture->buffer,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        *fields[i] = g_strdup(text);
    return result;
}

void assert_contains(const char *text, const char *part)
{
    if (!text || !strstr(text, part))
        fail_msg("\"%s\" is missing from:\n%s", part, text ? text : "(nothing)");
}

void assert_lacks(const char *text, const char *part)
{
    if (strstr(text, part))
        fail_msg("\"%s\" should not be in:\n%s", part, text);
}
