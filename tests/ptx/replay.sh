#!/bin/bash
# Runs recorded/PROGRAM.cu on the simulator. It must get no finding, and print what a card did.
# Usage: replay.sh WORKBOOK PROGRAM [--debug]
# To record again, on a card:
#     nvcc -std=c++17 -gencode=arch=compute_90a,code=sm_90a PROGRAM.cu && ./a.out >PROGRAM.out
here=$(dirname "$0")
# shellcheck source=tests/support/testing.sh
source "$here/../support/testing.sh"
program=$here/recorded/$2

expect "exit code" "$(exit_code_of "$1" sim "${@:3}" "$program.cu")" 0
expect_text "findings" "$work/err" " 0 findings"
expect "lines" "$(wc -l <"$work/out")" "$(wc -l <"$program.out")"

# A line of three fields has a relative and an absolute tolerance, then values: see report.cuh.
differences=$(awk -F '\t' '
    function magnitude(x) { return x < 0 ? -x : x }
    function is_close(got, wanted, relative, absolute) {
        if (got ~ /n/ || wanted ~ /n/) # inf or nan
            return got "" == wanted ""
        return magnitude(got - wanted) <= absolute + relative * magnitude(wanted)
    }
    NR == FNR { recorded[FNR] = $0; next }
    $0 != recorded[FNR] {
        split(recorded[FNR], fields, "\t")
        count = split(fields[3], wanted, " ")
        if (NF != 3 || $1 != fields[1] || split($3, got, " ") != count) {
            print "got " $0 ", recorded " recorded[FNR]
            next
        }
        split(fields[2], tolerance, " ")
        for (i = 1; i <= count; i++)
            if (!is_close(got[i], wanted[i], tolerance[1], tolerance[2]))
                print $1 " value " i ": got " got[i] ", recorded " wanted[i]
    }' "$program.out" "$work/out")
expect "differences from the H100" "$differences" ""
finish
