# shellcheck shell=bash
# What the update's tests share: a small course in `course`, and a student of it in `home`. A suite
# is run as `SUITE.sh TEST BUILD_FOLDER`.
# shellcheck disable=SC2034 # the suites use these

source_folder=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../..")
# shellcheck source=tests/support/testing.sh
source "$source_folder/tests/support/testing.sh"

test_name=$1
build=$2
workbook=$build/bin/workbook
export WORKBOOK_HOME=$work/home WORKBOOK_CACHE=$build/test-cache
# The workbook's git has no identity, and reaches nothing but files.
export GIT_CONFIG_GLOBAL=$work/gitconfig GIT_CONFIG_NOSYSTEM=1 GIT_ALLOW_PROTOCOL=file
unset GIT_{AUTHOR,COMMITTER}_{NAME,EMAIL} EMAIL
cd "$work" || exit
git config --global user.useConfigOnly true
git config --global init.defaultBranch main

one=chapters/01_one/one.cu two=chapters/02_two/two.cu three=chapters/03_three/three.cu
lesson=chapters/01_one/README.md header=chapters/01_one/one.h
copies=home/.workbook/saved/update

# in_git FOLDER ARGUMENT...
in_git() {
    git -C "$1" -c user.name=Someone -c user.email=someone@example.invalid "${@:2}"
}

# commit FOLDER SUBJECT
commit() {
    in_git "$1" add --all
    in_git "$1" commit -qm "$2"
}

# put FILE LINE...
put() {
    mkdir -p "$(dirname "$1")"
    printf '%s\n' "${@:2}" >"$1"
}

# put_stub FILE TEXT: in the course, as the student's file and as what `reset` restores.
put_stub() {
    put "course/$1" "$2"
    put "course/${1%/*}/grading/stub/${1##*/}" "$2"
}

first_release() {
    put course/workbook '#!/bin/sh'
    chmod +x course/workbook
    put course/CMakeLists.txt 'project(course)'
    put course/.gitignore /.workbook/
    put course/harness/grader.c 'first grader'
    put course/harness/old.c 'old part'
    put course/docs/guide.md 'The guide.'
    put "course/$lesson" title a b c d e f end
    put_stub $header 'first contract'
    put_stub $one 'stub one'
    put_stub $two 'stub two'
    git init -q course
    commit course "First release"
}

change_the_course() {
    put course/harness/grader.c 'second grader'
    rm course/harness/old.c
    put "course/$lesson" 'better title' a b c d e f end
    put_stub $one 'better stub one'
    put_stub $two 'better stub two'
    put_stub $three 'stub three'
}

second_release() {
    change_the_course
    commit course "Second release"
}

start_as_a_clone() {
    first_release
    git clone -q course home
}

# holds FILE LINE...
holds() {
    expect "$1" "$(cat "$1" 2>&1)" "$(printf '%s\n' "${@:2}")"
}

is_absent() {
    expect "there is no $1" "$(find "$1" 2>/dev/null | head -n 1)" ""
}

# Every name, mode and byte in `home`, and what git has committed and staged there.
state() {
    find home -name .git -prune -o -printf '%p %m %l\n' -type f -exec cksum {} + | sort
    [[ ! -e home/.git ]] || { git -C home rev-parse HEAD && git -C home ls-files --stage; }
}

# updates [ADDRESS]: leaves what it said in `said`. A second run must change nothing.
# shellcheck disable=SC2120 # the address is optional
updates() {
    expect "update $*" "$(exit_code_of "$workbook" update "$@")" 0
    cat out err | tee said
    expect "no conflict markers" \
        "$(grep -rlE '^(<<<<<<<|>>>>>>>) ' home --exclude-dir=.{git,workbook})" ""
    local before
    before=$(state)
    expect "a second run" "$(exit_code_of "$workbook" update "$@")" 0
    expect "says one thing" \
        "$(sed '/^If .origin./d; s/ with .*//' out err)" "The workbook is up to date"
    expect "and changes nothing" "$(diff <(echo "$before") <(state))" ""
}

# refuses TEXT [ADDRESS]
refuses() {
    local before
    before=$(state)
    expect "update ${*:2} refuses" "$(exit_code_of "$workbook" update "${@:2}")" 3
    expect_text "and says why" err "$1"
    expect "and changes nothing" "$(diff <(echo "$before") <(state))" ""
}

# What holds after the second release, for a student who has answered chapter 1.
has_the_second_release() {
    holds home/$one 'my answer'
    holds $copies/1/newer/$one 'better stub one'
    expect_text "their file is named" said "$one stays as you have it"
    expect_text "and so is the newer" said ".workbook/saved/update/1/newer/$one"
    holds home/$two 'better stub two'
    holds home/$three 'stub three'
    holds home/harness/grader.c 'second grader'
    is_absent home/harness/old.c
    expect_text "what came" said "New chapters: 03_three"
}

# status_is LINE...: as `git status --short` has them.
# shellcheck disable=SC2120 # no line means a clean folder
status_is() {
    expect "git's status" "$(git -C home status --porcelain)" "$(printf '%s\n' "$@")"
}

run_test() {
    "test_$test_name"
    ((failures == 0))
}
