#!/usr/bin/env bash
# An output replaces only an earlier output of its kind, and one that was lost is not a success.
# shellcheck source=tests/faults/faults.sh
source "$(dirname "$0")/faults.sh"

# refuses FILE ARGUMENT...: the command must stop, and leave FILE as it is.
refuses() {
    cp "$1" "$work/before"
    expect "workbook ${*:2} is refused" "$(exit_code_of "$program" "${@:2}")" 2
    expect_text "with the reason" "$work/err" "it is left as it is"
    expect "and $1 is whole" "$(cmp "$1" "$work/before" 2>&1)" ""
    cp "$work/before" "$1"
}

test_sim_json() {
    echo 'int main() {}' >main.cu
    echo '__global__ void kernel() {}' >kernels.cu
    echo '{"format": 1, "my": "measurements"}' >mine.json
    ln -s kernels.cu link.json
    "$program" grade 1 --json >progress.json || true
    for file in kernels.cu main.cu mine.json link.json progress.json; do
        refuses "$file" sim --json "$file" main.cu
    done
    : >report.json
    for time in first second; do
        "$program" sim --json report.json main.cu
        expect "a report is written a $time time" "$(jq -r .verdict report.json)" pass
    done
    ln -s /proc/self/fd/1 stdout
    expect "or to a stream" \
        "$("$program" sim --json stdout main.cu 2>/dev/null | jq -r .verdict)" pass
}

test_grade_html() {
    printf '<!DOCTYPE html>\n<title>CUDA workbook</title>\n<p>My notes.\n' >notes.html
    refuses "$mine" grade 1 --html "$mine"
    refuses notes.html grade 1 --html notes.html
    expect "a page is written" "$(exit_code_of "$program" grade 1 --html page.html)" 1
    cp "$textbook" "$mine"
    expect "and replaced" "$(exit_code_of "$program" grade 1 --html page.html)" 0
    expect_text "by the new one" page.html "one thread for each element"
}

test_bench() {
    refuses "$mine" bench 1 --json "$mine"
    refuses "$mine" bench 1 --plot "$mine"
    cp "$root/docs/bench.svg" plot.svg
    echo '{"format": 1, "device": "a card", "cuda": "13.0", "rows": [{}]}' >times.json
    expect "earlier outputs get as far as the lack of a GPU" \
        "$(exit_code_of "$program" bench 1 --json times.json --plot plot.svg)" 3
}

test_pack() {
    { echo '#include "../../mine.cuh"' && cat "$textbook"; } >"$mine"
    echo '// Mine.' >mine.cuh
    refuses "$mine" pack --out "$mine"
    zip -qr backup.zip chapters
    refuses backup.zip pack --out backup.zip
    echo 'What I learned.' >notes.txt
    zip -q submission.zip "$mine" notes.txt
    refuses submission.zip pack
    mv submission.zip submission.zip.part
    for time in first second; do
        expect "a zip is written a $time time" "$(exit_code_of "$program" pack)" 0
    done
    expect "a draft replaces nothing" "$(echo submission.zip*)" "submission.zip submission.zip.part"
}

test_book() {
    mkdir site
    echo 'My page.' >site/index.html
    refuses site/index.html book --out site
    rm site/index.html
    for time in first second; do
        expect "a book is written a $time time" "$(exit_code_of "$program" book --out site)" 0
    done
}

test_image() {
    local run=(run 2 --solution textbook -- in.ppm out.png)
    printf 'P3 1 1 255 10 20 30\n' >in.ppm
    echo 'My notes.' >out.png
    expect "notes under an image's name" "$(exit_code_of "$program" "${run[@]}") $(<out.png)" \
        "1 My notes."
    rm out.png
    for time in first second; do
        expect "an image is written a $time time" "$(exit_code_of "$program" "${run[@]}")" 0
    done
}

test_closed_and_full() {
    local code=0
    "$program" grade 1 --solution textbook --json >/dev/full 2>"$work/err" || code=$?
    expect "a report that was lost is no verdict" "$code" 3
    expect_text "and says so" "$work/err" "could not be written"
    code=0
    "$program" list > >(true) || code=$?
    expect "a reader that has seen enough has lost nothing" "$code" 0

    printf '#include <stdio.h>\nint main() { for (;;) puts("more"); }\n' >talks.cu
    { "$program" sim talks.cu 2>"$work/err" || echo $? >"$work/code"; } | head -1 >"$work/out"
    expect "a program that \`head\` ends" "$(<"$work/out") $(<"$work/code")" "more 141"
    expect "has not crashed" "$(grep -c crash "$work/err" || true)" 0
}

"test_$1"
((failures == 0))
