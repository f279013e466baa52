#!/usr/bin/env bash
# Hints come one at a time, in order, and every chapter has enough of them.
# shellcheck source=tests/loop/student.sh
source "$(dirname "$0")/student.sh"

echo "Every chapter has three different hints before any finding."
for folder in chapters/*; do
    for number in 1 2 3; do
        workbook 0 hint "$folder"
        says "Hint $number:"
        does_not_say "Hint $((number - 1)):"
        grep '^  ' <<<"$output" | cksum >>"$work/hints"
    done
done
[[ -z $(sort "$work/hints" | uniq -d) ]] || fail "a hint was given twice"

echo "A review gives no new hint."
workbook 0 hint 1 --review
says 'Hint 1:.*Hint 2:.*Hint 3:'
does_not_say 'Hint 4:'

echo "When they run out, they are all shown again."
for _ in $(seq "$(grep -c '^\[hint' "$root/chapters/01_vector_double/grading/exercise.ini")"); do
    workbook 0 hint 1
done
says 'Hint 1:.*Hint 3:.*no more hints'

echo "They start again after a reset, or if their record is damaged or of another format."
workbook 0 reset 1
workbook 0 hint 1
does_not_say 'Hint 2:'
for record in 'rubbish' $'[hints]\nformat=99\nseen=hint 1;'; do
    echo "$record" >.workbook/hints/01_vector_double.ini
    workbook 0 hint 1
    says 'Hint 1:'
    does_not_say 'Hint 2:'
done
