#!/usr/bin/env bash
# Today's workbook arrives where release 1.0 is: in a clone, a handout and a laid-out folder.
# shellcheck source=tests/promises/promises.sh
source "$(dirname "$0")/promises.sh"

as_someone() {
    git -c user.name=Someone -c user.email=someone@example.invalid "$@"
}

commit_all() {
    git -C "$1" add --all
    as_someone -C "$1" commit -qm "$2"
}

# old_handout FOLDER: a repository.
old_handout() {
    local file
    cp -r "$old/handout" "$1"
    while read -r file; do
        [[ ! -e $1/$file ]] || continue
        mkdir -p "$1/${file%"${file##*/}"}"
        echo "$file, of release 1.0" >"$1/$file"
    done < <(jq -r '.files[]' "$1/.handout.json")
    git init -q -b main "$1"
}

# Makes `origin`, with 1.0 and then today's files, and `home`: a clone of 1.0 with the student's
# work in it. Chapters 0 and 1 are committed, 4 is staged, and 6 is neither.
clone_then_release() {
    needs git
    old_handout origin
    rm -r origin/{.handout.json,course.ini,.github,chapters/13_scale}
    cp -r "$old/student/chapters" origin/
    cp -r "$old"/stubs/* origin/chapters/
    commit_all origin "Release 1.0"

    rm -r home
    git clone -q origin home
    cp -r "$old"/student/{chapters,.workbook} "$old/submission.zip" home/
    git -C home add chapters/0[01]_*
    as_someone -C home commit -qm "My answers"
    git -C home add chapters/04_*

    git -C origin rm -qr .
    tar -C "$source_folder" -c --anchored --exclude={./.git,./.workbook,./.cache,./build,./build-*} \
        --exclude={./tests,./course.ini,./chapters/*/build} . | tar -C origin -x
    if [[ -z ${CI-} ]]; then # the checkout may hold someone's work
        "$workbook" init fresh >/dev/null
        (cd fresh && cp --parents chapters/*/*.cu ../origin)
    fi
    commit_all origin Today
}

expect_todays_files() {
    expect "only the student's files differ from today's" \
        "$(git -C home diff --name-only origin/main | grep -cv '^chapters/0[0146]_.*\.cu$')" 0
    expect "the clone has today's commit" "$(git -C home log --format=%s -1 --grep Today)" Today
}

expect_the_names() {
    local option
    ctest --test-dir home/build --show-only | sed -n 's/^ *Test *#[0-9]*: //p' >names
    expect "ctest has each chapter" "$(grep -vxFf names "$old/tests.txt")" ""
    expect "and the instructor's" "$(grep -cx 13_scale names)" 1
    for option in SIMULATOR:BOOL=ON TESTS:BOOL=OFF WERROR:BOOL=OFF SANITIZE:BOOL=OFF; do
        expect_text "the option $option" home/build/CMakeCache.txt "WORKBOOK_$option"
    done
    expect "the presets" "$(cmake -S home --list-presets | grep -cE '"(default|selftest|gpu-only)"')" 3
}

# It starts as a handout has it: with the textbook's counts, and no solution.
expect_the_instructors_chapter() {
    local textbook=$old/solutions/13_scale/textbook.cu summary='.verdict, " ", .findings[0].kind'
    exits 1 grade 13 --backend sim --json
    expect "its stub" "$(jq -j '.chapter, " ", .verdict' out)" "13_scale todo"
    exits 0 grade 13 --backend sim --file "$textbook"
    sed 's/if (n > 0)/for (int turn = 0; n > 0 \&\& turn < 2; turn++)/' "$textbook" >twice.cu
    exits 1 grade 13 --backend sim --file twice.cu --json
    expect "its rule, on 1.0's counts" "$(jq -j "$summary" out)" "slow excess-work"
    sed 's/factor \* in/factor + in/' "$textbook" >home/chapters/13_scale/scale.cu
    exits 1 grade 13 --backend sim --json
    expect "its oracle" "$(jq -j "$summary" out)" "fail wrong-output"
    expect_text "its known mistake" out "The factor was added"
    exits 0 hint 13
    expect_text "its hint for that" out "Three times two"

    cp -r "$old/solutions" home/
    rm home/chapters/13_scale/grading/textbook_counts.json
    exits 0 run 13 --backend sim --solution textbook
    expect_text "its driver" out "6 times 7 is 42"
}

expect_a_renewed_handout() {
    old_handout handout
    echo "Office hours are on Monday." >handout/NOTES.md
    commit_all handout "Release 1.0"
    git clone -q handout pupil
    cp "$right" pupil/chapters/01_vector_double/
    cp -r pupil unpacked && rm -rf unpacked/.git
    exits 0 handout handout --chapters 0
    expect "it gains a commit" "$(git -C handout rev-list --count HEAD)" 2
    expect "with all in it" "$(git -C handout status --porcelain)" ""
    expect "a student pulls it" "$(exit_code_of git -C pupil pull --ff-only)" 0
    same "over their work" "$right" pupil/chapters/01_vector_double/vector_double.cu
    expect "the chapters" "$(cd pupil/chapters && echo *)" "00_first_launch 01_vector_double 13_scale"
    same "the stubs stay" {"$old/handout",pupil}/chapters/13_scale/scale.cu
    expect_text "the instructor's own file stays" pupil/NOTES.md Monday

    WORKBOOK_HOME=$work/unpacked exits 0 update handout
    same "a copy with no git keeps its work too" \
        "$right" unpacked/chapters/01_vector_double/vector_double.cu
    expect "and gets the same files" "$(diff -r -x .git -x .workbook pupil unpacked)" ""
    expect "nothing of 1.0's grader is left" \
        "$(grep -rl ', of release 1\.0$' pupil --exclude-dir=.git)" ""
}

test_update_a_clone() {
    clone_then_release
    exits 0 update
    expect_todays_files
    expect "what was staged or edited still is" \
        "$(git -C home status --porcelain | cut -c1-14 | xargs -d '\n')" \
        "M  chapters/04  M chapters/06  M chapters/06"
    expect_the_student
}

test_update_a_laid_out_folder() {
    exits 0 update
    workbook=$work/home/workbook
    expect_the_student
    exits 0 init fresh
    same "it has today's lessons" {fresh,home}/chapters/04_transpose_coalesced/README.md
    same "and the other chapters" {fresh,home}/chapters/12_streams
}

# One build serves for all that needs one.
test_pull() {
    clone_then_release
    as_someone -C home commit -qm "Chapter 4" # git merges nothing while a change is staged
    expect "git pull" "$(exit_code_of as_someone -C home pull --no-rebase --no-edit)" 0
    expect_todays_files
    cp -r "$old/handout/chapters/13_scale" home/chapters/

    CUDACXX=$(sed -n 's/^CMAKE_CUDA_COMPILER:[A-Z]*=//p' "$build/CMakeCache.txt")
    export CUDACXX WORKBOOK_SETUP=none CMAKE_BUILD_TYPE=Debug
    unset WORKBOOK_CACHE
    workbook=$work/home/workbook
    exits 0 --version
    expect_the_student
    expect_the_names
    expect_the_instructors_chapter
    expect_a_renewed_handout
}

run_test
