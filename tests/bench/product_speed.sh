#!/bin/bash
# A 512 x 512 x 512 product in shared tiles, on two cores, beside release 1.0, which it builds from
# the git history. The targets: 4 times as fast with every check, and 25 times with --unchecked;
# and the same product in halves, by mma.sync and with every check, must be no slower than in floats.
# Usage, from the top folder: tests/bench/product_speed.sh [ROUNDS]
set -euo pipefail
rounds=${1:-5}
release=10c16b2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
git archive "$release" | tar -x -C "$work"
"$work/workbook" --version >/dev/null
./workbook --version >/dev/null

# launch NAME WORKBOOK ARGUMENT...: adds the launch's microseconds to those under NAME.
launch() {
    taskset -c 0,1 "$2" sim "${@:3}" >>"$work/$1" 2>"$work/err" ||
        { cat "$work/err" >&2 && exit 1; }
}

median() {
    sort -n "$work/$1" | sed -n "$(((rounds + 1) / 2))p"
}

for ((round = 0; round < rounds; round++)); do
    launch released "$work/workbook" tests/bench/product.cu
    launch checked ./workbook tests/bench/product.cu
    launch unchecked ./workbook tests/bench/product.cu --unchecked
    launch halves ./workbook tests/bench/half_product.cu
done

LC_ALL=C awk -v released="$(median released)" -v checked="$(median checked)" \
    -v unchecked="$(median unchecked)" -v halves="$(median halves)" 'BEGIN {
        printf "release 1.0  %6.0f ms\n", released / 1000
        printf "every check  %6.0f ms  %5.1f times as fast\n", checked / 1000, released / checked
        printf "--unchecked  %6.0f ms  %5.1f times as fast\n", unchecked / 1000, released / unchecked
        printf "mma.sync     %6.0f ms  %5.2f of the time of the floats\n", halves / 1000, halves / checked
        exit !(released >= 4 * checked && released >= 25 * unchecked && halves <= checked)
    }'
