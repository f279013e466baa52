#!/bin/bash
# diagnoses.sh WORKBOOK: the chapters' cases and oracles let the grader name each pattern of
# mistake. The samples' labels check only the kind of finding.
# shellcheck source=tests/chapters/chapters.sh
source "$(dirname "$0")/chapters.sh"

workbook=$1
while read -r sample pattern; do
    path=$root/tests/submissions/$sample
    files=("$path.cu")
    [[ ! -d $path ]] || files=("$path"/*.cu)
    "$workbook" grade "${sample%/*}" --backend sim --seed 1 --json \
        "${files[@]/#/--file=}" >"$scratch/report.json" </dev/null || true
    grep -q "\"pattern\": *\"$pattern\"" "$scratch/report.json" ||
        fail "$sample should be diagnosed as $pattern: $(head -c 2000 "$scratch/report.json")"
done <<'TABLE'
00_first_launch/wrong_value_in_block index-in-block
01_vector_double/wrong_tail_rounded_down tail-unwritten
01_vector_double/wrong_first_block_only one-block-only
01_vector_double/wrong_through_float through-float
02_grayscale/wrong_result_not_stored nothing-written
02_grayscale/wrong_rgb_order channels-swapped
03_transpose_naive/wrong_swapped_twice copied
03_transpose_naive/wrong_sides_swapped square-only
04_transpose_coalesced/wrong_whole_tiles_only edges-unwritten
05_separable_filter/wrong_unsigned_clamp borders-only
05_separable_filter/wrong_taps_flipped taps-flipped
05_separable_filter/wrong_taps_uploaded_once stale
05_separable_filter/wrong_second_pass_reads_input one-pass
06_linking/wrong_horner_in_main_file two_files
06_linking/wrong_horner_never_called two_files
TABLE
