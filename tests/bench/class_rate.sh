#!/usr/bin/env bash
# Grades a class of distinct files with `workbook class --jobs 2`, and the same files with two bare
# `workbook grade` loops side by side. The target is 80% of the loops' rate, in memory that does not
# grow with the class. It needs GNU time, and no GPU.
# Usage: tests/bench/class_rate.sh [STUDENTS] [BUILD_FOLDER]
set -euo pipefail

root=$(readlink -f "$(dirname "$0")/../..")
students=${1:-300}
workbook=$(readlink -f "${2:-$root/build}")/bin/workbook
chapter=01_vector_double
few=$((students >= 40 ? students / 10 : 2))
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export WORKBOOK_HOME=$work WORKBOOK_CACHE=$work/cache

mkdir all few
for ((i = 0; i < students; i++)); do
    file=student_$((1000 + i))_$((5000 + i))_vector_double.cu
    { cat "$root/solutions/$chapter/textbook.cu" && echo "int student_$i;"; } >"all/$file"
    ((i >= few)) || cp "all/$file" few/
done

# Prints the seconds that the command took.
seconds() {
    /usr/bin/time -o elapsed -f %e "$@" >/dev/null 2>log || { cat log >&2 && return 1; }
    cat elapsed
}

# The peak of `class` itself, in kB: its workers and their compilers live for one student each.
peak_memory() {
    local id peak=0 now
    "$workbook" class "$1.zip" --out "$1-marks" --jobs 2 >/dev/null 2>log &
    id=$!
    while now=$(awk '/^VmHWM/ {print $2}' "/proc/$id/status" 2>/dev/null) && [[ -n $now ]]; do
        peak=$now
        sleep "$2"
    done
    wait "$id" || { cat log >&2 && return 1; }
    echo "$peak"
}

zip -qj all.zip all/*
zip -qj few.zip few/*
few_memory=$(peak_memory few 0.01) # this also records the textbook's counts, for both sides
started=$SECONDS
grading_memory=$(peak_memory all 0.5)
class=$((SECONDS - started))
passed=$(grep -c ',85,85,' all-marks/grades.csv)
((passed == students)) || { echo "only $passed of $students passed" && exit 1; }
# The timed run is sampled seldom, and could end between samples. A rerun writes every page again.
rerun_memory=$(peak_memory all 0.002)
all_memory=$((grading_memory > rerun_memory ? grading_memory : rerun_memory))
printf '%s\n' all/* >files
bare=$(seconds xargs -a files -P 2 -n 1 "$workbook" grade "$chapter" --backend sim --file)

awk -v n="$students" -v few="$few" -v class="$class" -v bare="$bare" -v small="$few_memory" \
    -v large="$all_memory" 'BEGIN {
    printf "%d students: class %.0f s, two bare loops %.0f s: %.0f%% of their rate (target 80%%)\n",
        n, class, bare, 100 * bare / class
    printf "peak memory of class: %.1f MB for %d students, %.1f MB for %d\n",
        small / 1024, few, large / 1024, n
    exit bare / class < 0.8
}'
