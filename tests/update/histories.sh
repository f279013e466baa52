#!/usr/bin/env bash
# However a student's history and remotes stand to the course's.
# shellcheck source=tests/update/update.sh
source "$(dirname "$0")/update.sh"

answer() {
    put home/$one 'my answer'
    put home/notes.txt 'my notes'
    put home/docs/guide.md 'The guide, with my note.'
    commit home Mine
}

has_both() {
    has_the_second_release
    holds home/notes.txt 'my notes'
    holds home/docs/guide.md 'The guide, with my note.'
    status_is
}

squash_the_course() {
    git -C course checkout -q --orphan squashed
    commit course "$1"
    git -C course branch -M main
}

test_own_branch() {
    start_as_a_clone
    git -C home switch -qc mine
    answer
    git -C home push -qu origin mine
    second_release
    updates
    has_both
    expect "it stays on their branch" "$(git -C home branch --show-current)" mine
}

test_branch_of_the_course() {
    first_release
    git -C course switch -qc autumn
    git clone -q course home
    git -C home switch -qc mine
    answer
    second_release
    git -C course switch -q main
    updates
    has_both
}

test_detached_and_shallow() {
    first_release
    put course/docs/more.md more
    commit course More
    git clone -q --depth 1 "file://$work/course" home
    git -C home switch -q --detach
    answer
    git -C course branch -m trunk
    second_release
    updates
    has_both
}

test_fork() {
    first_release
    git clone -q --bare course fork.git
    git clone -q fork.git home
    git -C home remote add upstream "$work/course"
    answer
    git -C home push -q
    second_release
    updates
    has_both
    expect "they can push it" "$(exit_code_of git -C home push)" 0
}

test_rewritten() {
    start_as_a_clone
    answer
    change_the_course
    squash_the_course "Second release"
    git -C home fetch -q # as a failed `git pull` does
    updates
    has_both

    put course/harness/grader.c 'third grader'
    squash_the_course "Third release"
    rm -r home/.git/logs
    updates
    holds home/harness/grader.c 'third grader'
    holds home/$one 'my answer'
}

# What the branch once held is then not all the course's.
test_pushed_over() {
    first_release
    git clone -q --bare course remote.git
    git clone -q remote.git home
    answer
    git -C home push -q
    second_release
    git -C course push -qf ../remote.git main
    updates
    holds home/$one 'my answer'
    holds home/notes.txt 'my notes'
    holds home/$two 'better stub two'
    holds $copies/1/yours/docs/guide.md 'The guide, with my note.'
}

test_template() {
    first_release
    mkdir home
    git -C course archive HEAD | tar -C home -x
    git init -q home
    commit home "Initial commit"
    git clone -q --bare home classroom.git
    git -C home remote add origin "$work/classroom.git"
    answer
    put home/$lesson title a b c d e f 'end, and my note'
    commit home Notes
    second_release
    updates course
    has_both
    holds home/$lesson 'better title' a b c d e f 'end, and my note'

    put course/harness/grader.c 'third grader'
    commit course "Third release"
    updates
    holds home/harness/grader.c 'third grader'
}

test_first_commit_has_their_work() {
    first_release
    mkdir home
    git -C course archive HEAD | tar -C home -x
    git init -q home
    put home/$one 'my answer'
    put home/notes.txt 'my notes'
    put home/$lesson title a b c d e f 'end, and my note'
    commit home "Initial commit"
    git -C home remote add upstream "$work/course"
    second_release
    updates
    has_the_second_release
    holds home/notes.txt 'my notes'
    holds $copies/1/yours/$lesson title a b c d e f 'end, and my note'
    expect_text "the lesson is named" said "  $lesson"
    status_is
}

run_test
