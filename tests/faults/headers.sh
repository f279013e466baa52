#!/usr/bin/env bash
# A student's own headers count as their work everywhere, and conflict markers are named.
# shellcheck source=tests/faults/faults.sh
source "$(dirname "$0")/faults.sh"

# Needs a header in a folder, one above the chapter, one in common/, and an edit of the contract's.
solve_with_headers() {
    mkdir -p "$chapter"/util common
    printf '#include "../../outer.hpp"\r\n#define FACTOR (ONE + ONE_MORE * EDITED)\r\n' \
        >"$chapter"/util/factor.cuh
    printf '#define NEXT "more.h"\n#include NEXT\n#define ONE 1\n' >chapters/outer.hpp
    echo '#define ONE_MORE 1' >common/more.h
    echo '#define EDITED 1' >>"$chapter"/vector_double.h
    echo '#error This is included by nothing.' >"$chapter"/unused.h
    { echo '#include "util/factor.cuh"' && sed 's/2 \* in/FACTOR * in/' "$textbook"; } >"$mine"
}

standing() {
    "$program" list | sed -n 's/.*01_vector_double *//p' | cut -d' ' -f1
}

test_released_ones_are_known() {
    local header
    for header in "$root"/common/*.h "$root"/chapters/*/*.{h,cuh}; do
        expect_text "${header#"$root"/} is listed" "$root/common/released_headers.sha256" \
            "$(sha256sum <"$header" | cut -d' ' -f1)  ${header##*/}"
    done
}

test_graded_and_listed() {
    cp "$textbook" "$mine"
    expect "the textbook" "$(graded) $(jq '.sources | length' "$work/out")" "pass 1"
    solve_with_headers
    expect "with headers" "$(graded) $(standing)" "pass pass"
    expect "the driver finds them too" "$(exit_code_of "$program" run 1)" 0
    echo '// More.' >>"$chapter"/unused.h
    expect "another file is no edit" "$(standing)" pass
    echo '#define ONE_MORE 2' >common/more.h
    expect "a header's edit is seen" "$(standing) $(graded)" "edited fail wrong-output"
    echo 'int broken = missing;' >>common/more.h
    expect "its mistake has its line" "$(graded) $(field file):$(field line)" \
        "fail compile-error more.h:2"
    rm common/more.h
    expect "its loss is seen" "$(standing) $(graded)" "edited fail compile-error"
    echo '#define ONE_MORE 1' >"$chapter"/more.h
    expect "and its return" "$(standing) $(graded)" "edited pass"
}

test_names() {
    mkdir "$chapter"/{a,b}
    echo '// One.' >"$chapter"/a/reduce.h
    echo '// Another.' >"$chapter"/b/reduce.h
    printf '#include "%s"\n' a/reduce.h b/reduce.h | cat - "$textbook" >"$mine"
    expect "two headers of one name" "$(graded)" "fail compile-error"
    expect_text "are named" "$work/out" "two different files have the name reduce.h"
    expect "and are not packed" "$(exit_code_of "$program" pack) $(find . -name '*.zip')" "3 "
    printf '#include "%s"\n' a/reduce.h cooperative_groups/reduce.h | cat - "$textbook" >"$mine"
    echo 'using Sum = cooperative_groups::plus<int>;' >>"$mine"
    expect "one of the toolkit's stays the toolkit's" "$(graded)" pass

    for ((i = 0; i <= 64; i++)); do echo "#include \"h$((i + 1)).h\"" >"$chapter"/h"$i".h; done
    echo '#include "h0.h"' >"$mine"
    expect "a chain past the limit" "$(graded)" "fail compile-error"
    expect_text "is refused by name" "$work/out" "64 headers"
}

test_packed_and_taken_in() {
    solve_with_headers
    mkdir "$work/class"
    expect "the zip passes" "$(exit_code_of "$program" pack --out "$work/class/ada.zip")" 0
    expect "it holds what is included" "$(unzip -Z1 "$work/class/ada.zip" | sort | xargs)" \
        "$chapter/util/factor.cuh $mine $chapter/vector_double.h chapters/outer.hpp common/more.h"
    cd "$work"
    unset WORKBOOK_HOME
    WORKBOOK_CACHE=$work/cache "$program" class class --out marked --chapters 1 >/dev/null
    expect_text "the instructor gives it full marks" marked/grades.csv ",85"
}

test_watched() {
    solve_with_headers
    : >"$work/log"
    "$program" watch 1 </dev/null >>"$work/log" 2>&1 &
    watcher=$!
    trap 'kill "$watcher" 2>/dev/null || true; wait; rm -rf "$work"' EXIT
    eventually grep -q Watching "$work/log"
    echo 'int x = in_a_header;' >>chapters/outer.hpp
    eventually grep -q in_a_header "$work/log"
    expect_text "the header is named" "$work/log" outer.hpp:4
}

test_conflict_markers() {
    sed 's/2 \* in/in[i] + in/' "$textbook" >"$work/theirs"
    sed 's/2 \* in/3 * in/' "$textbook" >"$work/base"
    git merge-file -p --diff3 "$textbook" "$work/base" "$work/theirs" >"$mine" || true
    expect "markers" "$(graded) $(field pattern) $(field line)" \
        "fail compile-error conflict-markers $(grep -n '^<<<<<<<' "$mine" | cut -d: -f1)"
    sed -i '/^<<<<<<</d; /^|||||||/,/^=======/d' "$mine"
    expect "one that was overlooked" "$(graded) $(field pattern)" \
        "fail compile-error conflict-markers"

    cp "$textbook" "$mine"
    printf '<<<<<<< HEAD\n#define A 1\n=======\n#define A 2\n>>>>>>> theirs\n' \
        >>"$chapter"/vector_double.h
    expect "in a header" "$(graded) $(field pattern) $(field file)" \
        "fail compile-error conflict-markers vector_double.h"
    printf '#include "%s"\nint main() {}\n' "$chapter"/vector_double.h >main.cu
    expect "and under \`sim\`" "$(exit_code_of "$program" sim main.cu)" 1
    expect_text "they are named too" "$work/err" "conflict markers"

    cp "$root/$chapter/vector_double.h" "$chapter"
    printf '/* A title\n=======\n*/\nint x = missing;\n' >>"$mine"
    expect "a rule in a comment is none" "$(graded) $(grep -c conflict "$work/out" || true)" \
        "fail compile-error 0"
}

test_conflict_markers_in_settings() {
    printf '%s\r\n' '[course]' 'format = 1' '<<<<<<< HEAD' 'chapters = 1' ======= 'chapters = 2' \
        '>>>>>>> theirs' >"$work/course.ini"
    expect "a course file" "$(exit_code_of "$program" list --course "$work/course.ini")" 3
    expect_text "is told the line" "$work/err" "line 3: git left conflict markers"

    mkdir -p "$work/class/ada" "$work/marked"
    cp "$textbook" "$work/class/ada/vector_double.cu"
    printf '%s\n' id,chapter,mark,reason '<<<<<<< HEAD' ada,1,70,late ======= ada,1,60,late \
        '>>>>>>> theirs' >"$work/marked/overrides.csv"
    "$program" class "$work/class" --out "$work/marked" --chapters 1 >"$work/out" 2>&1 || true
    expect_text "and so are overrides" "$work/out" "overrides.csv:2: git left conflict markers"
}

"test_$1"
((failures == 0))
