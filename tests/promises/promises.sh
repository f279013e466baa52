# shellcheck shell=bash
# What the promises' tests share. A suite is run as `SUITE.sh TEST BUILD_FOLDER`.
# shellcheck disable=SC2034 # the suites use these

source_folder=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../..")
# shellcheck source=tests/support/testing.sh
source "$source_folder/tests/support/testing.sh"

test_name=$1
build=$2
workbook=$build/bin/workbook
old=$source_folder/tests/promises/release-1.0
right=$old/student/chapters/01_vector_double/vector_double.cu
leaky=$old/student/.workbook/saved/01_vector_double/1/vector_double.cu
slow=$old/student/chapters/04_transpose_coalesced/transpose_coalesced.cu
export WORKBOOK_HOME=$work/home WORKBOOK_CACHE=$build/test-cache COLUMNS=1000
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
cp -r "$old/student" "$WORKBOOK_HOME"
cd "$work" || exit

# exits CODE ARGUMENT...: runs the workbook, and leaves what it printed in `out` and `err`.
exits() {
    local code
    code=$(exit_code_of "$workbook" "${@:2}" </dev/null)
    expect "workbook ${*:2} exits with $1" "$code" "$1"
    [[ $code == "$1" ]] || tail -n 40 "$work/out" "$work/err"
}

# same WHAT OLD NEW: two files, or two folders, hold the same bytes.
same() {
    expect "$1" "$(diff -r "$2" "$3" 2>&1)" ""
}

# has_fields OLD NEW: each field of one JSON file is in the other.
has_fields() {
    local fields='[paths | map(if type == "number" then "[]" else . end) | join(".")] | unique[]'
    expect "the fields of ${1#"$old"/} are all there" \
        "$(comm -23 <(jq -r "$fields" "$1" | sort) <(jq -r "$fields" "$2" | sort) | xargs)" ""
}

# The student of release-1.0/student, as `list` and `hint` show them.
expect_the_student() {
    local chapter
    exits 0 list
    for chapter in 00_first_launch 01_vector_double 06_linking; do
        expect "$chapter stays passed" "$(grep -cE "$chapter +pass +85 of 85" out)" 1
    done
    expect "chapter 4 stays slow" "$(grep -cE '04_transpose_coalesced +slow +60 of 85' out)" 1
    exits 0 hint 2 --review
    expect "both hints stay revealed, and no other" "$(grep -c '^Hint [0-9]' out)" 2
    expect_text "the first" out "Write the two nested loops"
    expect_text "the second" out "Number the pixel first"
    exits 0 hint 4 --review
    expect_text "so does one that answered a finding" out "Lanes 0 and 1 use tile elements"
    same "the saved copies stay" {"$old/student","$WORKBOOK_HOME"}/.workbook/saved/01_vector_double
    for chapter in "$old"/student/chapters/*/*.cu; do
        same "${chapter##*/} stays" "$chapter" "$WORKBOOK_HOME/${chapter#"$old"/student/}"
    done
}

run_test() {
    needs jq
    "test_$test_name"
    ((failures == 0))
}
