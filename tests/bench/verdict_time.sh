#!/bin/bash
# The time from a saved edit of a passing file to its `sim` verdict, as a multiple of one bare
# `nvcc -c` of that file. The target is at most 3, in every chapter, on two cores.
# Usage, from the top folder: tests/bench/verdict_time.sh [ROUNDS]
set -euo pipefail
rounds=${1:-5}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
./workbook --version >/dev/null
nvcc=$(sed -n 's/^nvcc=//p' build/lib/workbook/workbook.ini)
host=$(sed -n 's/^host_compiler=//p' build/lib/workbook/workbook.ini)

milliseconds_of() {
    local start=${EPOCHREALTIME/[.,]/}
    taskset -c 0,1 "$@" >"$work/output" 2>&1 || { cat "$work/output" >&2 && exit 1; }
    echo $(((${EPOCHREALTIME/[.,]/} - start) / 1000))
}

median() {
    sort -n "$1" | sed -n "$(((rounds + 1) / 2))p"
}

worst=0
printf '%-26s %10s %10s %6s\n' chapter "nvcc -c" verdict ratio
for folder in chapters/??_*; do
    chapter=${folder#chapters/}
    cp "solutions/$chapter/textbook.cu" "$work/mine.cu"
    grade=(./workbook grade "$chapter" --solution textbook --file "$work/mine.cu" --backend sim)
    "${grade[@]}" >/dev/null # the textbook's counts are worked out once
    rm -f "$work/bare" "$work/graded"
    # Device code that calls another file cannot be compiled without this.
    separable=()
    compgen -G "solutions/$chapter/textbook_*" >/dev/null && separable=(-rdc=true)
    for ((round = 0; round < rounds; round++)); do
        echo "// edit $RANDOM $EPOCHREALTIME" >>"$work/mine.cu"
        milliseconds_of "$nvcc" "${separable[@]}" ${host:+-ccbin "$host"} -I"$folder" -Icommon -c "$work/mine.cu" \
            -o "$work/mine.o" >>"$work/bare"
        milliseconds_of "${grade[@]}" >>"$work/graded"
    done
    percent=$((100 * $(median "$work/graded") / $(median "$work/bare")))
    worst=$((percent > worst ? percent : worst))
    printf '%-26s %7d ms %7d ms %3d.%02d\n' "$chapter" "$(median "$work/bare")" \
        "$(median "$work/graded")" $((percent / 100)) $((percent % 100))
done
((worst <= 300))
