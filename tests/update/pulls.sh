#!/usr/bin/env bash
# A `git pull` that stopped at a conflict, and what the student did next.
# shellcheck source=tests/update/update.sh
source "$(dirname "$0")/update.sh"

# pull_conflicts OPTION...: in two commits, so that a rebase stops before the later.
pull_conflicts() {
    start_as_a_clone
    put home/$one 'my first try'
    put home/notes.txt 'my first notes'
    commit home First
    put home/$one 'my answer'
    put home/notes.txt 'my notes'
    put home/mine.h 'my header'
    commit home Second
    mine=$(git -C home rev-parse HEAD)
    [[ $* != *--autostash ]] || put home/notes.txt 'my uncommitted notes'
    second_release
    expect "the pull stops" "$(exit_code_of in_git home pull "$@")" 1
    expect_text "with markers" home/$one '<<<<<<<'
    cp home/$one marked
    put course/harness/grader.c 'third grader'
    commit course "Third release"
}

has_the_third_release() {
    holds home/harness/grader.c 'third grader'
    holds home/$two 'better stub two'
    holds home/$three 'stub three'
    holds home/mine.h 'my header'
    is_absent home/harness/old.c
    expect "their branch has both" "$(git -C home log -1 --format=%P main)" \
        "$mine $(git -C course rev-parse HEAD)"
    expect "git is at rest on it" \
        "$(LC_ALL=C git -C home status | grep -ciE 'merg|rebas|detached')" 0
}

takes_over() {
    pull_conflicts "$@"
    put home/docs/guide.md 'The guide, with a later note.'
    updates
    has_the_third_release
    holds home/$one 'my answer'
    holds home/docs/guide.md 'The guide, with a later note.'
    expect "what git wrote is kept" "$(cmp marked $copies/1/yours/$one)" ""
    expect_text "and named" said "update/1/yours/$one"
}

test_merge() {
    takes_over --no-rebase
    holds home/notes.txt 'my notes'
    status_is " M docs/guide.md"
}

test_rebase() {
    takes_over --rebase
    holds home/notes.txt 'my notes'
    status_is " M docs/guide.md"
}

test_merge_with_autostash() {
    takes_over --no-rebase --autostash
    holds home/notes.txt 'my uncommitted notes'
}

test_rebase_with_autostash() {
    git config --global rebase.backend apply
    takes_over --rebase --autostash
    holds home/notes.txt 'my uncommitted notes'
}

test_settled_by_hand() {
    pull_conflicts --no-rebase
    put home/$one 'my staged answer'
    git -C home add $one
    put home/$one 'my better answer'
    updates
    has_the_third_release
    holds home/$one 'my better answer'
    holds $copies/1/staged/$one 'my staged answer'
    status_is " M $one"
}

test_stash() {
    start_as_a_clone
    put home/$one 'my answer'
    put home/harness/grader.c 'my grader'
    put home/docs/guide.md 'The guide, with my note.'
    second_release
    in_git home stash -q
    git -C home pull -q
    expect "the stash conflicts" "$(exit_code_of in_git home stash pop)" 1
    updates
    holds home/$one 'my answer'
    holds home/harness/grader.c 'second grader'
    expect_text "their grader is kept" $copies/1/yours/harness/grader.c 'my grader'
    status_is " M $one" " M docs/guide.md"
}

run_test
