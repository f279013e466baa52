#!/usr/bin/env bash
# Folders with no git, real handouts, and folders that `workbook init` made.
# shellcheck source=tests/update/update.sh
source "$(dirname "$0")/update.sh"

chapter=chapters/01_vector_double
own=$chapter/vector_double.cu

# unpack REPOSITORY FOLDER
unpack() {
    mkdir "$2"
    git -C "$1" archive HEAD | tar -C "$2" -x
}

test_unpacked_from_a_repository() {
    first_release
    put course/docs/dropped.md 'A page.'
    put course/.handout.json '{"format": 1, "files": ["docs/dropped.md"]}'
    commit course "As a handout"
    unpack course home
    rm course/docs/dropped.md
    put home/$one 'my answer'
    put home/harness/grader.c 'my grader'
    second_release
    put course/$two "the instructor's uncommitted answer"
    refuses "workbook update ADDRESS"
    updates "file://$work/course"
    has_the_second_release
    expect "only what they edited is copied" "$(cd $copies/1/yours && grep -r .)" \
        "harness/grader.c:my grader"
    is_absent home/.git
    is_absent home/docs/dropped.md

    put course/harness/grader.c 'third grader'
    in_git course commit -qm "Third release" harness
    updates
    holds home/harness/grader.c 'third grader'
    is_absent $copies/2
}

test_unpacked_from_a_folder() {
    first_release
    unpack course home
    put home/$one 'my answer'
    put home/chapters/01_one/mine.h 'my header'
    cp -r home/chapters/01_one home/chapters/01_backup
    put course/workbook '#!/bin/bash'
    second_release
    unpack course newer
    chmod -x newer/workbook
    put newer/build/junk 'from a build'
    PATH=/nowhere "$workbook" update newer >said
    has_the_second_release
    holds home/chapters/01_one/mine.h 'my header'
    holds home/chapters/01_backup/grading/stub/one.cu 'stub one'
    holds $copies/1/yours/harness/old.c 'old part'
    expect "the launcher is new, and runs" \
        "$(find home/workbook -perm -u+x -exec cat {} +)" '#!/bin/bash'
    is_absent home/build
    updates
}

# put_step NAME FILE TEXT: in chapter 1 of the course.
put_step() {
    put "course/chapters/01_one/$2" "$3"
    put "course/chapters/01_one/grading/$1/stub/$2" "$3"
}

test_steps_and_the_new_form() {
    local kind folder=chapters/01_one
    first_release
    put_step 01a_begun begun.cu 'stub'
    put_step 01a_begun begun.cuh 'stub'
    put_step 01b_untouched untouched.cu 'stub'
    put course/$folder/grading/chapter.ini old
    put course/$folder/grading/call.c old
    commit course Steps
    git clone -q course clone
    unpack course plain
    rm course/$folder/grading/{chapter.ini,call.c}
    put course/$folder/grading/exercise.ini new
    put_step 01a_begun begun.cu 'better stub'
    put_step 01a_begun begun.cuh 'better stub'
    put course/$folder/grading/01b_untouched/stub/untouched.cu 'better stub'
    put_step 01c_new new.cu 'stub'
    commit course "The new form"

    for kind in clone plain; do
        echo "As $kind:"
        rm -rf home
        mv $kind home
        echo 'my answer' | tee home/$folder/begun.{cu,cuh}
        put home/$folder/grading/01d_own/cases.c 'my step'
        put home/chapters/100_own/grading/call.c 'my chapter'
        updates "file://$work/course"
        holds home/$folder/begun.cu 'my answer'
        holds home/$folder/begun.cuh 'my answer'
        holds home/$folder/untouched.cu 'better stub'
        holds home/$folder/new.cu 'stub'
        expect_text "what came" said "New steps: 01_one/new.cu"
        expect "nothing stale" "$(cd home/$folder/grading && echo *.*)" exercise.ini
        holds home/$folder/grading/01d_own/cases.c 'my step'
        holds home/chapters/100_own/grading/call.c 'my chapter'
    done
}

# A workbook in `installed`, whose files a test may change.
install_a_copy() {
    mkdir -p installed/{lib,share/workbook}
    cp -r "$build/bin" installed/
    cp -r "$build/lib/workbook" installed/lib/
    share=installed/share/workbook
    (cd "$source_folder" && tar -c workbook CMakeLists.txt .gitignore .gitattributes \
        harness common docs chapters/0[01]_* solutions) | tar -C "$share" -x
    sed -i "s|^share *=.*|share=../../share/workbook|" installed/lib/workbook/workbook.ini
    workbook=$work/installed/bin/workbook
}

upgrade_the_copy() {
    cp -r "$source_folder/chapters/02_grayscale" "$share"/chapters/
    sed -i '1i // A mended stub.' "$share"/chapters/0[01]_*/grading/stub/*.cu
    echo 'A better lesson.' >>"$share"/$chapter/README.md
    echo 'A better guide.' >>"$share"/docs/setup.md
    rm "$share"/docs/glossary.md
}

answer_and_take_notes() {
    put home/$own 'my answer'
    sed -i '1i My note.' home/docs/{setup,commands}.md
}

has_the_upgrade() {
    holds home/$own 'my answer'
    expect_text "the mended stub is shown" $copies/1/newer/$own "A mended stub"
    expect_text "an untouched one is mended" home/chapters/00_*/first_launch.cu "A mended stub"
    expect_text "the lesson is newer" home/$chapter/README.md "A better lesson"
    expect_text "so is a page that they wrote on" home/docs/setup.md "A better guide"
    expect_text "which is saved" $copies/1/yours/docs/setup.md "My note"
    expect_text "and named" said "docs/setup.md "
    expect "nothing else is" "$(cd $copies/1/yours && find . -type f)" ./docs/setup.md
    expect_text "a page that has not changed keeps its note" home/docs/commands.md "My note"
    is_absent home/docs/glossary.md
    expect_text "what came" said "New chapters: 02_grayscale"
}

test_installed() {
    install_a_copy
    "$workbook" init home
    answer_and_take_notes
    upgrade_the_copy
    mv installed moved
    workbook=$work/moved/bin/workbook
    refuses "follows the installed workbook" moved
    WORKBOOK_HOME=$work/moved/share/workbook refuses "no workbook of yours here"
    updates
    has_the_upgrade
    is_absent home/$chapter/grading
    expect "./workbook finds the program" "$(exit_code_of home/workbook list)" 0

    put home/course.ini '[course]' 'format = 1' 'chapters = 1'
    updates
    expect "a course file removes no chapter" "$(cd home/chapters && echo 0*)" \
        "00_first_launch 01_vector_double 02_grayscale"
}

test_installed_gains_a_step() {
    install_a_copy
    mv "$share"/$chapter/{saxpy.cu,grading/01a_saxpy} .
    "$workbook" init home
    put home/$own 'my answer'
    mv 01a_saxpy "$share"/$chapter/grading/
    put "$share"/$chapter/saxpy.cu "someone's answer"
    put home/course.ini '[course]' 'format = 1' 'chapters = 0-1'
    updates
    holds home/$own 'my answer'
    expect "its stub comes" "$(cmp saxpy.cu home/$chapter/saxpy.cu)" ""
    put home/$chapter/saxpy.cu 'my step'
    sed -i '1i // A mended stub.' "$share"/$chapter/grading/01a_saxpy/stub/saxpy.cu
    updates
    "$workbook" init home
    holds home/$chapter/saxpy.cu 'my step'
}

test_init_again_keeps_the_receipt() {
    install_a_copy
    "$workbook" init home
    answer_and_take_notes
    upgrade_the_copy
    "$workbook" init home
    updates
    expect "only what they edited is copied" \
        "$(cd $copies/1/yours && find . -type f)" ./docs/setup.md
    expect_text "the lesson is newer" home/$chapter/README.md "A better lesson"
}

test_template_with_no_address() {
    first_release
    put course/.handout.json '{"format": 1}'
    commit course "Release 01_one"
    unpack course copy
    git init -q copy
    commit copy "Initial commit"
    git clone -q copy home
    updates
    expect_text "a copy is told that it is one" said "give the course's address"
    rm -rf home
    git clone -q course home
    updates
    holds said "The workbook is up to date with origin."
}

# One release, as a clone, as a copy of a template and as a plain folder.
test_handouts() {
    install_a_copy
    git init -q --bare published.git
    git clone -q published.git handout 2>/dev/null
    "$workbook" handout handout --chapters 0,1
    git -C handout push -q origin main
    git clone -q published.git clone
    unpack handout plain
    unpack handout template
    git init -q template
    commit template "Initial commit"
    git clone -q --bare template classroom.git
    git -C template remote add origin "$work/classroom.git"
    upgrade_the_copy
    "$workbook" handout handout --chapters 2
    git -C handout push -q origin main
    unpack handout newer
    cp -r plain offline

    local kind
    for kind in clone template plain offline; do
        echo "As $kind:"
        rm -rf home
        mv $kind home
        answer_and_take_notes
        if [[ $kind == offline ]]; then updates newer; else updates; fi
        has_the_upgrade
    done
}

run_test
