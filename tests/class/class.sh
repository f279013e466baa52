# shellcheck shell=bash
# What the class's end-to-end tests share. A suite is run as `SUITE.sh TEST BUILD_FOLDER`.
# shellcheck disable=SC2034 # the suites use these

source_folder=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../..")
# shellcheck source=tests/support/testing.sh
source "$source_folder/tests/support/testing.sh"

test_name=$1
build=$2
workbook=$build/bin/workbook
chapter=01_vector_double
export WORKBOOK_HOME=$work/home WORKBOOK_CACHE=$build/test-cache
mkdir "$WORKBOOK_HOME"
cd "$work" || exit
right=$(sample "$workbook" 1 ok_textbook)
leaky=$(sample "$workbook" 1 wrong_leak)

# hand_in FILE PATH
hand_in() {
    mkdir -p "$(dirname "$2")"
    cp "$1" "$2"
}

# Zips the folder `in` as upload.zip.
zip_upload() {
    (cd in && zip -qr ../upload.zip .)
}

# class UPLOAD OPTION...: grades into the folder `marks`.
class() {
    local code
    code=$(exit_code_of "$workbook" class "$1" --out marks "${@:2}")
    expect "class $* succeeds" "$code" 0
    [[ $code == 0 ]] || cat "$work/err"
}

row() {
    grep "^$1," marks/grades.csv || true
}

# mark ID: the first chapter's, as the student's JSON has it.
mark() {
    jq -r '.chapters[0].mark' "marks/feedback/$1.json"
}

# grades.csv on one line, without the names and the notes.
marks_table() {
    local last
    last=$(head -n 1 marks/grades.csv | tr -cd , | wc -c)
    cut -d, -f"1,3-$last" marks/grades.csv | xargs
}

# canvas_export CELL...: an export with one column, out of 20, for the students 1001, 1002 and on.
canvas_export() {
    local cell id=1001
    printf '%s\n' 'Student,ID,Section,Lab (77)' 'Points Possible,,,20'
    for cell; do
        echo "Student $id,$id,A,$cell"
        id=$((id + 1))
    done
}

# The cells of such a gradebook, as the last run wrote it.
cells() {
    tail -n +3 marks/gradebook.csv | cut -d, -f4 | paste -sd'|'
}

# Uses a copy of the workbook, in `copy`, whose chapters a test may change.
use_a_copy() {
    mkdir copy copy/lib
    cp -r "$build/bin" copy/
    cp -r "$build/lib/workbook" copy/lib/
    tar -C "$source_folder" -c workbook CMakeLists.txt .gitignore .gitattributes harness common \
        docs chapters solutions | tar -C copy -x
    sed -i "s|^share *=.*|share=$work/copy|" copy/lib/workbook/workbook.ini
    workbook=$work/copy/bin/workbook
}

# copy_the_step ROOT NAME FILE: a step of an instructor's own in chapter 8, made from 08a.
copy_the_step() {
    local folder=$1/chapters/08_reduction
    mkdir -p "$folder/grading" "$1/solutions/$2"
    cp -r "$source_folder/chapters/08_reduction/grading/08a_warp_sum" "$folder/grading/$2"
    mv "$folder/grading/$2"/stub/{warp_sum.cu,"$3"}
    cp "$folder/grading/$2/stub/$3" "$folder/"
    cp "$source_folder/solutions/08a_warp_sum/textbook.cu" "$1/solutions/$2/"
}

# in_handout FOLDER ARGUMENT...: this build's program, over that handout's files alone.
in_handout() {
    if [[ ! -d $work/program ]]; then
        mkdir -p "$work/program/lib"
        cp -r "$build/bin" "$work/program/"
        cp -r "$build/lib/workbook" "$work/program/lib/"
    fi
    sed -i "s|^share *=.*|share=$work/$1|" "$work/program/lib/workbook/workbook.ini"
    WORKBOOK_HOME=$work/$1 "$work/program/bin/workbook" "${@:2}"
}

# listed_in FOLDER: the exercises that a student of that handout sees.
listed_in() {
    in_handout "$1" list | grep -oE '\b[0-9]+[a-z]?_[a-z_]+' | awk '!seen[$0]++' | xargs
}

# run_workflow FOLDER: what GitHub runs in that handout.
run_workflow() (
    cd "$1" || exit
    eval "$(sed "1,/run: |/d; s|\./workbook|in_handout $1|" .github/workflows/grade.yml)"
)

run_test() {
    needs zip unzip jq git bwrap
    bwrap --unshare-all --ro-bind / / --proc /proc true || skip "bubblewrap cannot start here"
    "test_$test_name"
    ((failures == 0))
}
