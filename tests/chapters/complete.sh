#!/bin/bash
# complete.sh WORKBOOK: the workbook's own exercises have what it asks of them beyond
# `workbook check`, which an instructor's need not have.
# shellcheck source=tests/chapters/chapters.sh
source "$(dirname "$0")/chapters.sh"

general_hints() {
    awk '/^\[hint/ { count++ } /^for *=/ { count-- } END { print count + 0 }' "$1"
}

grep -v '^#' "$root/common/grading/exercises.txt" | sort >"$scratch/ours"
while read -r name; do
    grep -qs '^\[' "$root/solutions/$name/samples.txt" || fail "$name has no samples"
    chapter=$root/chapters/$name
    [[ -d $chapter ]] || continue # a step
    for part in CMakeLists.txt main.c {.,grading/stub}/"${name#*_}.h"; do
        [[ -s $chapter/$part ]] || fail "$name has no $part"
    done
    (($(general_hints "$chapter/grading/exercise.ini") >= 3)) || fail "$name has under 3 general hints"
done <"$scratch/ours"

# Anywhere else, an instructor may have added exercises or removed some.
if [[ ${CI-} == 1 ]]; then
    WORKBOOK_HOME=$root "$1" exercise-names | sort | diff - "$scratch/ours" ||
        fail "common/grading/exercises.txt lacks each <, and names each > that is not there"
fi
