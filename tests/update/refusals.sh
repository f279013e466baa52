#!/usr/bin/env bash
# What an update declines to do.
# shellcheck source=tests/update/update.sh
source "$(dirname "$0")/update.sh"

# Only they can choose between two answers of their own.
test_own_conflict() {
    start_as_a_clone
    git -C home switch -qc laptop
    put home/$one 'one answer'
    commit home One
    git -C home switch -q main
    put home/$one 'another answer'
    commit home Another
    second_release
    local command
    for command in merge rebase cherry-pick; do
        expect "$command conflicts" "$(exit_code_of in_git home $command laptop)" 1
        refuses "\`git $command\` of your own"
        git -C home $command --abort
    done
}

test_no_course() {
    start_as_a_clone
    put home/$one 'my answer'
    second_release
    git -C home remote set-url origin "$work/gone"
    refuses "cannot reach the course at origin"
    git -C home remote remove origin
    refuses "no remote"
    put other/file text
    refuses "is not a course" other
    git init -q other
    refuses "has no main branch" other
    commit other Other
    refuses "is not a course" other
    refuses "cannot be the newer course" home
    git -C course archive -o ../course.zip HEAD
    refuses "Unpack" course.zip
    refuses "cannot reach" -- "--upload-pack=touch $work/ran"
    is_absent ran
    expect "an empty address" "$(exit_code_of "$workbook" update '')" 2
    WORKBOOK_HOME=$work/other refuses "no workbook of yours here"
}

test_busy() {
    start_as_a_clone
    second_release
    expect "beside another update" "$(exit_code_of flock home "$workbook" update)" 3
    expect_text "it says so" err "another update"
    touch home/.git/index.lock
    refuses index.lock
}

test_no_room_for_copies() {
    start_as_a_clone
    put home/harness/grader.c 'my grader'
    put home/.workbook/saved 'a file'
    second_release
    refuses "cannot make the folder"
}

test_course_writes_over_records() {
    start_as_a_clone
    put home/.workbook/progress/01_one.json 'my progress'
    put course/.workbook/progress/01_one.json "the instructor's"
    git -C course add --force .workbook
    second_release
    updates
    holds home/.workbook/progress/01_one.json 'my progress'
}

run_test
