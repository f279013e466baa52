#!/bin/bash
# Copies of a chapter's folder, and a chapter that is broken, leave every other chapter working.
#
# One checkout of three chapters goes through all of it, because building it is what takes time.
# shellcheck disable=SC2016 # the backquotes are text that the program prints
# shellcheck source=tests/chapters/chapters.sh
source "$(dirname "$0")/chapters.sh"

checkout="$scratch/my workbook"
mkdir -p "$checkout/chapters"
cp -r "$root"/{CMakeLists.txt,workbook,common,docs,harness,solutions} "$checkout"
for chapter in "$root"/chapters/0[018]_*; do
    cp -r "$chapter" "$checkout/chapters"
    cp "$chapter"/grading/stub/* "$checkout/chapters/${chapter##*/}"
done
cd "$checkout"
export WORKBOOK_SETUP=none CMAKE_BUILD_TYPE=Debug CUDA_VISIBLE_DEVICES='' COLUMNS=1000
unset WORKBOOK_HOME
eight=chapters/08_reduction

# exits STATUS COMMAND...: leaves what it printed in $output, with its wrapping undone.
exits() {
    local status=0
    "${@:2}" >"$scratch/log" 2>&1 || status=$?
    output=$(tr -s ' \n' '  ' <"$scratch/log")
    ((status == $1)) || fail "${*:2} exited with $status, not $1"$'\n'"$(cat "$scratch/log")"
}

says() {
    local text
    for text; do [[ $output == *"$text"* ]] || fail "it does not say '$text': $output"; done
}

others_work() {
    exits 0 ./workbook grade 0
    exits 0 ./workbook list
    says "1 of 4 chapters passed"
}

eight_passes() {
    cp solutions/08_reduction/textbook.cu $eight/reduction.cu
    exits 0 ./workbook grade 8
}

echo "An instructor's own chapter may begin as a copy, and need keep no header with its stubs."
cp -r chapters/00_first_launch chapters/20_own
cp -r solutions/00_first_launch solutions/20_own
sed -i 's/project(first_launch/project(own/' chapters/20_own/CMakeLists.txt
rm -f chapters/20_own/grading/stub/*.h

echo "The first build meets copies, and a header that is broken."
for copy in '08_reduction copy' 08_reduction.bak 08_reduction_old '08_reduction (1)' backup_08 \
    99_mine 07_reduction 08_a_copy '00_a [' "08_\"it's\";\${x}"; do
    cp -r $eight "chapters/$copy"
done
rm chapters/08_a_copy/CMakeLists.txt
mkdir chapters/30_empty
cp solutions/00_first_launch/textbook.cu chapters/00_first_launch/first_launch.cu
sed -i '5i this is no C' $eight/reduction.h
others_work
says "Not graded" '`07_reduction`' '`08_reduction copy`' "and 3 more"
exits 2 ./workbook grade 99
exits 2 ./workbook grade 7
exits 0 ./workbook grade 20 --solution textbook
exits 0 ctest --test-dir build -N
says "#1: 00_first_launch" "#2: 01_vector_double" "#3: 08_reduction Test #4: 20_own" "Total Tests: 4"

echo "A student's broken header is their compile-error, and reset keeps it before it mends it."
exits 1 ./workbook grade 8
says "08_reduction: fail" compile-error reduction.h:5
cp $eight/reduction.h "$scratch/broken.h"
exits 0 ./workbook reset 8
cmp .workbook/saved/08_reduction/1/reduction.h "$scratch/broken.h"
cmp $eight/reduction.h "$root/$eight/grading/stub/reduction.h"
exits 1 ./workbook grade 8
says "08_reduction: todo"

echo "An edit to a header does not reach the cases."
sha256sum build/lib/workbook/chapters/08_reduction/* >"$scratch/sums"
echo '#define reduce_sum another_name' >>$eight/reduction.h
quietly cmake --build build
quietly sha256sum --check "$scratch/sums"

echo "Nor does the loss of the student's files stop anything, and reset brings them back."
rm $eight/reduction.{h,cu}
quietly cmake -B build
others_work
exits 0 ./workbook reset 8
cmp $eight/reduction.h $eight/grading/stub/reduction.h
eight_passes

# is_an_error FILE TEXT: with FILE as it is now, chapter 8 alone is an error that says TEXT. Then
# the file comes back with its old date, as it would from a backup.
is_an_error() {
    exits 3 ./workbook grade 8
    says "08_reduction: error" "$2"
    exits 0 ./workbook reset 8
    others_work
    says "its grading data is broken"
    cp -p "chapters/99_mine/$1" "$eight/$1"
    eight_passes
}

echo "Broken grading data is an error that names the place, until it is mended."
sed -i '3i this is no key' $eight/grading/chapter.ini
is_an_error grading/chapter.ini grading/chapter.ini:3:
sed -i '3i <<<<<<< HEAD' $eight/grading/chapter.ini
is_an_error grading/chapter.ini "chapter.ini: line 3: git left conflict markers"
rm $eight/grading/chapter.ini
is_an_error grading/chapter.ini grading/chapter.ini
sed -i '2i this is no C;' $eight/grading/cases.c
is_an_error grading/cases.c grading/cases.c:2:
rm $eight/grading/call.c
is_an_error grading/call.c "grading/call.c is missing"

echo "So is a broken header of a chapter that keeps no other."
sed -i '4i this is no C;' chapters/20_own/first_launch.h
exits 3 ./workbook grade 20
says first_launch.h:4:
cp chapters/00_first_launch/first_launch.h chapters/20_own
exits 1 ./workbook grade 20
says "20_own: todo"

echo "A broken file in common/ stops only the drivers."
for file in common/cuda_check.h common/stray.c; do
    echo 'this is no C;' >>$file
    exits 0 ./workbook grade 0
    exits 3 ./workbook run 0
    says "$file:"
    cp "$root/common/cuda_check.h" common
done
rm common/stray.c
exits 0 ./workbook run 0

echo "A broken CMakeLists.txt stops only the chapter's own target."
echo 'no_such_command(' >>$eight/CMakeLists.txt
exits 0 ./workbook grade 8
! cmake --build build --target reduction >"$scratch/log" 2>&1 || fail "the target was built"
grep -q 'CMakeLists.txt:7' "$scratch/log" || fail "it does not name the line: $(cat "$scratch/log")"
quietly cmake --build build --target first_launch
[[ -x build/chapters/00_first_launch/first_launch ]] || fail "the driver was not built"
rm $eight/CMakeLists.txt
exits 0 ./workbook grade 8

echo "An installation has the chapters alone, and takes a student's copies for what they are."
echo 'this is no C' >>$eight/reduction.h
quietly cmake --install build --prefix "$scratch/installed"
[[ $(cd "$scratch/installed/share/workbook/chapters" && echo *) == \
    "00_first_launch 01_vector_double 08_reduction 20_own" ]] || fail "a copy was installed"
quietly "$scratch/installed/bin/workbook" init "$scratch/home"
cd "$scratch/home"
cmp $eight/reduction.h "$root/$eight/grading/stub/reduction.h"
cp -r $eight chapters/08_reduction_old
echo 'this is no C' >>chapters/20_own/first_launch.h
exits 0 ./workbook list
says "0 of 4 chapters passed" '`08_reduction_old`'
exits 0 ./workbook reset 20
cmp chapters/20_own/first_launch.h "$root/chapters/00_first_launch/grading/stub/first_launch.h"
