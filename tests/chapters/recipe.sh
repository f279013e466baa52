#!/bin/bash
# recipe.sh by_hand|make|qmake: that recipe of the linking chapter builds the textbook solution into
# a program that starts, with no help from LD_LIBRARY_PATH.
# shellcheck source=tests/chapters/chapters.sh
source "$(dirname "$0")/chapters.sh"

original=$root/chapters/06_linking
chapter=$scratch/chapters/06_linking
mkdir -p "$chapter/build"
cp -r "$root/common" "$scratch"
cp -r "$original"/{recipes,main.c,*.h,*.cuh} "$chapter"
cp "$root/solutions/06_linking/textbook.cu" "$chapter/linking.cu"
cp "$root/solutions/06_linking/textbook_horner.cu" "$chapter/horner.cu"
cd "$chapter/build"

export NVCC=${CUDACXX:-nvcc}
[[ -z ${CUDAHOSTCXX-} ]] || export NVCC_PREPEND_FLAGS="-ccbin $CUDAHOSTCXX"
[[ $1 == by_hand ]] || command -v make >/dev/null || skip "make is not installed"

case $1 in
by_hand)
    quietly sh ../recipes/by-hand.sh
    ;;
make)
    quietly make -f ../recipes/Makefile
    make -q -f ../recipes/Makefile || fail "a second make has work to do"
    touch -d '+1 minute' ../horner.cuh
    ! make -q -f ../recipes/Makefile 2>/dev/null || fail "make does not notice a changed header"
    ;;
qmake)
    export QT_SELECT=${QT_SELECT:-5}
    qmake=$(command -v qmake6 || command -v qmake) || skip "qmake is not installed"
    "$qmake" -v >/dev/null 2>&1 || skip "qmake has no Qt behind it"
    quietly "$qmake" ../recipes/linking.pro "NVCC=$NVCC" "QMAKE_CC=${CC:-cc}" "QMAKE_LINK_C=${CC:-cc}"
    quietly make
    ;;
*)
    fail "there is no recipe $1"
    ;;
esac

readelf -d linking >dynamic.txt
grep -q 'NEEDED.*libcudart' dynamic.txt || fail "the program does not load libcudart"
grep -Eq 'RPATH|RUNPATH' dynamic.txt || fail "the program does not record where libcudart is"

if env -u LD_LIBRARY_PATH ./linking >output.txt 2>&1; then
    grep -qF 'p( 3) =  46' output.txt || fail "wrong values: $(cat output.txt)"
else
    # With no usable card, the real runtime must be the one that says so.
    grep -Eq 'cudaError(InsufficientDriver|NoDevice|StubLibrary|SystemDriverMismatch)' output.txt ||
        fail "the program failed: $(cat output.txt)"
    echo "The program started. There is no GPU here, so its values were not checked."
fi
