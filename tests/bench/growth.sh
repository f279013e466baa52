#!/bin/bash
# The simulator's processor time for programs that queue many operations, or hold many streams,
# events or blocks of memory. The target: ten times as many take at most 15 times as long.
# Usage, from the top folder: tests/bench/growth.sh [ROUNDS [COUNT [SHAPE...]]]
set -euo pipefail
export LC_ALL=C
rounds=${1:-3}
count=${2:-3000}
program=$PWD/tests/sim/programs/growth.cu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
./workbook --version >/dev/null

# On one core, since waking a process on another costs more than most calls do.
simulate() {
    taskset -c 0 build/bin/workbook sim "$program" -- "$@" 2>"$work/err" ||
        { cat "$work/err" >&2 && exit 1; }
}

# Whatever else the machine is doing can only add to a time.
least_microseconds() {
    for ((round = 0; round < rounds; round++)); do simulate "$@"; done | sort -n | sed -n 1p
}

shapes=("${@:3}")
((${#shapes[@]} > 0)) || mapfile -t shapes < <(simulate)
((${#shapes[@]} > 0))
status=0
printf '%-22s %10d %10d %6s\n' shape "$count" $((10 * count)) ratio
for shape in "${shapes[@]}"; do
    few=$(least_microseconds "$shape" "$count")
    many=$(least_microseconds "$shape" $((10 * count)))
    tenths=$((10 * many / few))
    printf '%-22s %7d ms %7d ms %4d.%d\n' "$shape" $((few / 1000)) $((many / 1000)) \
        $((tenths / 10)) $((tenths % 10))
    ((many <= 15 * few)) || status=1
done
exit "$status"
