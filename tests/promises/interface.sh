#!/usr/bin/env bash
# The first promise: what release 1.0 offered keeps working.
# shellcheck source=tests/promises/promises.sh
source "$(dirname "$0")/promises.sh"

test_commands() {
    local command flags flag
    "$workbook" --help >help
    while read -r command flags; do
        expect "$command is listed" "$(grep -cE "^ +$command " help)" 1
        exits 0 "$command" --help
        for flag in $flags; do
            grep -qE -- " ${flag}[ ,=]" out || expect "$command's flags" "no $flag" "$flag"
        done
    done <"$old/commands.txt"
    exits 0 --version
    expect "the version comes first" "$(head -n 1 out | grep -cE '^workbook [0-9.]+$')" 1
    exits 0 list --course "$old/course.ini"
    exits 2 no-such-command
    exits 2 grade --no-such-flag
    exits 2 grade no_such_chapter
    exits 1 solution 2
    exits 0 solution 2 --yes
}

# grades CODE 'VERDICT SCORE KIND' ARGUMENT...
grades() {
    exits "$1" grade "${@:3}" --backend sim --json
    expect "as $2" "$(jq -j '.verdict, " ", .score, " ", .findings[0].kind' out)" "$2"
}

test_verdicts() {
    grades 0 "pass 85 null" 1 --seed 5 --html report.html
    expect "the format and the seed" "$(jq -c '[.format, .seed, .max_score]' out)" "[1,5,85]"
    has_fields "$old/reports/result.json" out
    expect_text "the page" report.html "<html"
    grades 1 "slow 60 bank-conflict" 04
    has_fields "$old/student/.workbook/progress/04_transpose_coalesced.json" out
    grades 1 "fail 0 leak" 01_vector_double --file "$leaky"
    grades 1 "todo 0 null" 2
    grades 0 "pass 85 null" 6
    grades 0 "pass 85 null" 0 --solution textbook
    CUDA_VISIBLE_DEVICES='' exits 3 grade 0 --backend gpu

    cp "$old"/reports/{sim.json,overrun.cu} .
    exits 1 sim overrun.cu --json sim.json
    has_fields "$old/reports/sim.json" sim.json
    expect "its finding" "$(jq -j '.findings[0] | .kind, " ", .line' sim.json)" "out-of-bounds 3"
}

test_bench() {
    cp "$old/reports/bench.json" .
    CUDA_VISIBLE_DEVICES='' exits 3 bench 1 --json bench.json
    expect_text "for want of a GPU, and with nothing against the file" err "takes a real GPU"
    same "which stays" "$old/reports/bench.json" bench.json
    if [[ $(exit_code_of "$workbook" bench 1 --json bench.json) == 3 ]]; then
        echo "skipped: the fields of a new bench JSON, which takes a GPU"
        return
    fi
    expect "it is written anew" "$(jq '.device != "An example card"' bench.json)" true
    has_fields "$old/reports/bench.json" bench.json
}

# A change to one of these would make `git pull` conflict with a student's work.
test_student_files() {
    local hash file
    exits 0 init fresh
    expect "a new student gets the released bytes" \
        "$(cd fresh && sha256sum --check --quiet "$old/student-files.sha256" 2>&1)" ""
    while read -r hash file; do
        if [[ $(sha256sum <"$source_folder/$file") == "$hash  -" ]]; then
            continue
        elif [[ -z ${CI-} && $file == *.cu ]]; then
            echo "skipped: $file, which holds someone's work. With CI=1 that is a failure."
        else
            expect "$file" changed "as released"
        fi
    done <"$old/student-files.sha256"
}

run_test
