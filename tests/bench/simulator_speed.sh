#!/bin/bash
# A tiled transpose with all checks on, beside the same kernel under `oclgrind --data-races`, each on
# one core. The targets: at least 30 times faster on 1024 x 1024, and at most about ten times the
# time and memory for ten times the elements. Needs Oclgrind.
# Usage, from the top folder: tests/bench/simulator_speed.sh [ROUNDS]
set -euo pipefail
export LC_ALL=C
rounds=${1:-3}
side=1024
kernels=$PWD/tests/bench/transpose
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
./workbook --version >/dev/null

# Whatever else the machine is doing can only add to a time.
least() {
    sort -n | sed -n 1p
}

# simulate WIDTH HEIGHT: prints the launch's microseconds and the simulator's peak KiB.
simulate() {
    taskset -c 0 build/bin/workbook sim "$kernels/transpose.cu" -- "$1" "$2" >"$work/out" 2>"$work/err" ||
        { cat "$work/err" >&2 && exit 1; }
    cat "$work/out"
}

# oclgrind_microseconds GROUPS: the processor time of a whole run, with that many work-groups on each side.
oclgrind_microseconds() {
    local bytes=$((4 * side * side))
    printf '%s\n' "$kernels/transpose.cl" transpose "$((32 * $1)) $((8 * $1)) 1" "32 8 1" \
        "<size=$bytes float fill=1>" "<size=$bytes float fill=0>" \
        "<size=4 int> $side" "<size=4 int> $side" >"$work/transpose.sim"
    local TIMEFORMAT='%3U %3S'
    { time taskset -c 0 oclgrind-kernel --data-races --num-threads 1 "$work/transpose.sim" \
        >"$work/err" 2>&1; } 2>&1 | awk '{ printf "%d\n", 1e6 * ($1 + $2) }'
    if grep -q . "$work/err"; then cat "$work/err" >&2 && exit 1; fi
}

for ((round = 0; round < rounds; round++)); do
    simulate "$side" "$side" >>"$work/small"
    simulate "$side" $((10 * side)) >>"$work/large"
    # Our time leaves out compiling and start-up, so a run of one work-group is taken from theirs.
    whole=$(oclgrind_microseconds $((side / 32)))
    start_up=$(oclgrind_microseconds 1)
    echo $((whole - start_up)) >>"$work/oclgrind"
done

awk -v elements=$((side * side)) -v theirs="$(least <"$work/oclgrind")" \
    -v time="$(cut -d' ' -f1 "$work/small" | least)" -v peak="$(cut -d' ' -f2 "$work/small" | least)" \
    -v time10="$(cut -d' ' -f1 "$work/large" | least)" -v peak10="$(cut -d' ' -f2 "$work/large" | least)" '
    BEGIN {
        printf "oclgrind --data-races  %8.0f ms\n", theirs / 1000
        printf "simulator              %8.0f ms %6.0f MiB   %.1f million elements/s, %.0f times faster\n",
            time / 1000, peak / 1024, elements / time, theirs / time
        printf "ten times the elements %8.0f ms %6.0f MiB   %.1f times the time, %.1f times the memory\n",
            time10 / 1000, peak10 / 1024, time10 / time, peak10 / peak
        exit !(theirs >= 30 * time && time10 <= 12 * time && peak10 <= 12 * peak)
    }'
