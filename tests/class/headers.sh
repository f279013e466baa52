#!/usr/bin/env bash
# A student's own headers, from the upload to the replay.
# shellcheck source=tests/class/class.sh
source "$(dirname "$0")/class.sh"

# includes NAME PATH: writes a file that does nothing but include NAME.
includes() {
    mkdir -p "$(dirname "$2")"
    echo "#include \"$1\"" >"$2"
}

test_own_headers() {
    local checkout=in/by_path/lab/chapters/$chapter
    includes parts/answer.cuh "$checkout/vector_double.cu"
    hand_in "$right" "$checkout/parts/answer.cuh"
    includes missing.h in/by_path/lab/old/answer.cuh
    includes parts/answer.cuh "in/in_common/chapters/$chapter/vector_double.cu"
    hand_in "$right" in/in_common/common/answer.cuh
    includes missing.h in/in_common/old/answer.cuh
    includes parts/answer.cuh in/flat_1001_5001_vector_double.cu
    includes missing.h in/flat_1001_5002_answer.cuh
    hand_in "$right" in/flat_1001_5003_answer-1.cuh
    includes parts/answer.cuh in/other/vector_double.cu
    includes missing.h in/other/answer.cuh
    includes parts/answer.cuh in/rivals/vector_double.cu
    includes missing.h in/rivals/a/answer.cuh
    hand_in "$right" in/rivals/b/answer.cuh
    class in
    expect "each is found" "$(mark by_path) $(mark in_common) $(mark 1001)" "85 85 85"
    expect "another header is other work" "$(mark other)" 0
    expect_text "and the same one is the same" out "2 distinct submissions"
    expect "only those are copies" "$(grep -c 'exact copy' marks/grades.csv)" 3
    expect_text "rivals get no mark" out "rivals, $chapter: ambiguous: rival headers"
    local replay
    read -ra replay <<<"$(jq -r '.chapters[0].replay' marks/feedback/by_path.json)"
    expect "the replay finds it" "$("$workbook" "${replay[@]:1}" --json | jq .score)" 85
}

test_headers_with_like_names() {
    local checkout=in/checkout/chapters/$chapter
    includes mem_copy.h "$checkout/vector_double.cu"
    includes mem.h "$checkout/mem_copy.h"
    includes missing.h "$checkout/mem (1).h"
    hand_in "$right" in/checkout/common/mem.h
    includes mem_copy.h in/flat_1001_5001_vector_double.cu
    hand_in "$right" in/flat_1001_5002_mem.h
    includes mem.h in/flat_1001_5003_mem_copy.h
    class in
    expect "neither is taken for the other" "$(mark checkout) $(mark 1001)" "85 85"
    hand_in "$checkout/mem_copy.h" late/1001/mem_copy.h
    class late --student 1001
    expect "even when it comes alone" "$(mark 1001)" 85
}

test_regrade_of_a_header() {
    includes shared.h in/1001/vector_double.cu
    includes shared.h in/1001/grayscale.cu
    includes missing.h in/1001/shared.h
    includes helper.cu in/1002/vector_double.cu
    includes missing.h in/1002/helper.cu
    class in
    expect "what is included is no stray" "$(row 1002 | cut -d, -f3-5)" 0,0,0
    hand_in "$right" late/1001/shared.h
    class late --student 1001 --chapters 1
    expect "a header alone is a resubmission" "$(mark 1001)" 85
    class in
    expect "which stays" "$(mark 1001)" 85
    expect "for that chapter alone" "$(cmp {in,marks/sources/02_grayscale}/1001/shared.h)" ""
}

test_a_header_is_no_result() {
    includes result.json in/1001/vector_double.cu
    includes "$work/secret.h" in/1002/vector_double.cu
    hand_in "$right" secret.h
    hand_in "$right" in/1001/result.json
    class in
    expect "whatever its name" "$(mark 1001)" 85
    expect "and only the upload is searched" "$(mark 1002)" 0
}

run_test
