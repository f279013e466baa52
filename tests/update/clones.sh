#!/usr/bin/env bash
# Whatever a student has done to the files of a clone.
# shellcheck source=tests/update/update.sh
source "$(dirname "$0")/update.sh"

test_untouched() {
    start_as_a_clone
    put course/tools/run '#!/bin/sh'
    chmod +x course/tools/run course/docs/guide.md
    ln -s guide.md course/docs/link.md
    put "course/docs/été \"1\".md" 'An odd name.'
    printf 'a\0\r\nb' >course/docs/picture.png
    : >course/docs/empty
    second_release
    updates
    expect "the same commit" "$(git -C home rev-parse HEAD origin/main | uniq)" \
        "$(git -C course rev-parse HEAD)"
    status_is
    holds said "Updated from origin. Files: 7 new, 7 changed, 1 removed." "New chapters: 03_three"
    is_absent home/.workbook
}

test_edited() {
    start_as_a_clone
    put home/$one 'my answer'
    put home/notes.txt 'my notes'
    put home/.workbook/progress/01_one.json 'my progress'
    put $copies/../01_one/1/one.cu 'my first try'
    second_release
    updates
    has_the_second_release
    status_is " M $one" "?? notes.txt"
    holds home/.workbook/progress/01_one.json 'my progress'
    holds $copies/../01_one/1/one.cu 'my first try'
}

test_committed_staged_and_edited() {
    start_as_a_clone
    git config --global pull.rebase true
    git config --global pull.ff only
    git config --global commit.gpgSign true
    put home/$one 'committed answer'
    in_git home commit -qam Mine --no-gpg-sign
    put home/$one 'staged answer'
    put home/mine.h 'my header'
    git -C home add .
    put home/$one 'my answer'
    local mine
    mine=$(git -C home rev-parse HEAD)
    change_the_course
    in_git course add --all
    in_git course commit -qm "Second release" --no-gpg-sign
    updates
    has_the_second_release
    status_is "MM $one" "A  mine.h"
    expect "each is where it was" "$(git -C home show HEAD:$one :$one | xargs)" \
        "committed answer staged answer"
    expect "a merge of both" "$(git -C home log -1 --format=%P)" \
        "$mine $(git -C course rev-parse HEAD)"
}

test_mends_a_course_file() {
    start_as_a_clone
    put home/course.ini 'not a course file'
    put course/course.ini '[course]' 'format = 1'
    second_release
    updates
    holds home/course.ini '[course]' 'format = 1'
}

test_course_files_edited() {
    start_as_a_clone
    put home/$lesson title a b c d e f 'end, and my note'
    put home/docs/guide.md 'The guide, with my note.'
    put home/$header 'my committed contract'
    commit home Mine
    put home/harness/grader.c 'my staged grader'
    git -C home add harness
    put home/harness/grader.c 'my grader'
    put home/harness/old.c 'my old part'
    put_stub $header 'second contract'
    second_release
    updates
    holds home/$lesson 'better title' a b c d e f 'end, and my note'
    expect_text "the merge is named" said "$lesson has both your changes and the course's"
    holds home/docs/guide.md 'The guide, with my note.'
    holds home/$header 'second contract'
    holds $copies/1/yours/$header 'my committed contract'
    holds home/harness/grader.c 'second grader'
    holds $copies/1/yours/harness/grader.c 'my grader'
    holds $copies/1/staged/harness/grader.c 'my staged grader'
    is_absent home/harness/old.c
    holds $copies/1/yours/harness/old.c 'my old part'
    for copy in yours/$header yours/harness/{grader,old}.c staged/harness/grader.c; do
        expect_text "the copy is named" said "update/1/$copy"
    done
    status_is

    put home/$header 'my contract again'
    put course/$header 'third contract'
    commit course "Third release"
    updates
    holds $copies/1/yours/$header 'my committed contract'
    holds $copies/2/yours/$header 'my contract again'
}

# Git would merge these two edits, and so change what the student hands in.
test_exercise_is_never_merged() {
    first_release
    put course/$one top a b c d e bottom
    commit course Longer
    git clone -q course home
    put home/$one top a b c d e 'my bottom'
    put home/$two 'my answer'
    commit home Mine
    sed -i 's/top/better top/' course/$one
    rm -r course/chapters/02_two
    commit course "Second release"
    updates
    holds home/$one top a b c d e 'my bottom'
    holds home/$two 'my answer'
    expect_text "one that the course dropped is named" said "$two has left the course. Yours stays."
    status_is
}

test_deleted() {
    start_as_a_clone
    rm -r home/chapters/02_two home/docs
    commit home "Fewer files"
    rm home/$lesson
    put course/chapters/02_two/CMakeLists.txt 'half of a chapter'
    second_release
    updates
    is_absent home/chapters/02_two
    is_absent home/docs
    status_is " D $lesson"
    holds $copies/1/newer/$two 'better stub two'
    expect_text "they are named" said "  $lesson"
    holds home/$one 'better stub one'
}

test_in_the_way() {
    start_as_a_clone
    put home/$three 'my early answer'
    put home/NOTES.md 'my notes'
    put home/harness/new.c 'my file'
    put home/tools 'my file, where a folder comes'
    put home/harness/part.c/inner 'my folder, where a file comes'
    ln -s nowhere home/harness/link.c
    for file in NOTES.md harness/{new,part,link}.c tools/run; do put "course/$file" theirs; done
    rm -r course/docs/guide.md
    put course/docs/guide.md/page 'a file has become a folder'
    second_release
    updates
    holds home/$three 'my early answer'
    holds $copies/1/newer/$three 'stub three'
    holds home/NOTES.md 'my notes'
    holds $copies/1/yours/harness/new.c 'my file'
    holds $copies/1/in-the-way/tools 'my file, where a folder comes'
    holds $copies/1/in-the-way/harness/part.c/inner 'my folder, where a file comes'
    expect "the link" "$(readlink $copies/1/yours/harness/link.c)" nowhere
    for name in $three NOTES.md harness/{new,part,link}.c tools; do
        expect_text "it is named" said "$name "
    done
    status_is " M NOTES.md" " M $three"
}

test_crlf() {
    start_as_a_clone
    put home/$one 'my answer'
    put home/$lesson title a b c d e f 'end, and my note'
    sed -i 's/$/\r/' home/{$one,$two,$lesson,harness/grader.c}
    second_release
    updates
    holds home/$one $'my answer\r'
    holds home/$two 'better stub two'
    holds home/$lesson {'better title',a,b,c,d,e,f,'end, and my note'}$'\r'
    is_absent $copies/1/yours/harness

    rm -r home
    git clone -q -c core.autocrlf=true course home
    put_stub $two 'best stub two'
    commit course "Third release"
    updates
    holds home/$two 'best stub two'
    is_absent $copies
    status_is
}

test_linked_exercise() {
    start_as_a_clone
    put elsewhere.cu 'my answer'
    ln -sf "$work/elsewhere.cu" home/$one
    second_release
    updates
    has_the_second_release
    expect "it is still a link" "$(readlink home/$one)" "$work/elsewhere.cu"
}

# Kills the update just before each git command that writes, and then runs it again.
test_killed() {
    start_as_a_clone
    put home/$one 'my answer'
    commit home Mine
    put home/$lesson title a b c d e f 'end, and my note'
    put home/harness/grader.c 'my grader'
    second_release
    mv home before
    # shellcheck disable=SC2016 # the mock expands these
    put mocks/git '#!/bin/sh' \
        'case "$*" in *fetch\ * | *commit-tree* | update-* | merge-file*) echo >>"$COUNT" ;; esac' \
        'if [ "$(wc -l <"$COUNT")" = "$LAST" ]; then kill -KILL $PPID; exit 1; fi' \
        "PATH='$PATH' exec git \"\$@\""
    chmod +x mocks/git
    local last code=137 whole=
    for ((last = 1; code == 137; last++)); do
        rm -rf home
        : >count
        cp -a before home
        code=$(PATH=$work/mocks:$PATH COUNT=$work/count LAST=$last TMPDIR=$work \
            exit_code_of "$workbook" update 2>/dev/null)
        "$workbook" update >/dev/null
        whole+="$(cat home/{$one,$two,$lesson,harness/grader.c} $copies/1/yours/harness/grader.c |
            xargs) $(git -C home status --porcelain)"$'\n'
    done
    local merged='better title a b c d e f end, and my note'
    expect "it ran to its end at last" "$code" 0
    expect "after many kills" "$((last > 8))" 1
    expect "each with the same outcome" "$(sort -u <<<"${whole%$'\n'}")" \
        "my answer better stub two $merged second grader my grader  M $lesson"
}

# Stops it between two files, where a name is too long to have a temporary twin.
test_stopped_among_the_files() {
    start_as_a_clone
    put home/$one 'my answer'
    local long
    long=docs/$(printf 'n%.0s' {1..255})
    put "course/$long" text
    second_release
    expect "it stops" "$(exit_code_of "$workbook" update)" 3
    expect_text "and says so" err "the update is unfinished"
    holds home/$three 'stub three'
    holds home/harness/grader.c 'first grader'
    rm "course/$long"
    commit course "Third release"
    updates
    holds home/$one 'my answer'
    holds home/harness/grader.c 'second grader'
    status_is " M $one"
}

run_test
