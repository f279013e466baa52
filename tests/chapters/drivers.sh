#!/bin/bash
# drivers.sh WORKBOOK: the drivers of chapters 0 to 6 give the right results with the textbook
# solutions, on a card if there is one and otherwise on the simulator.
# shellcheck source=tests/chapters/chapters.sh
source "$(dirname "$0")/chapters.sh"

workbook=$1
cd "$scratch"

# prints TEXT CHAPTER ARGUMENT...
prints() {
    quietly "$workbook" run "$2" --solution textbook -- "${@:3}"
    grep -qF -- "$1" log || fail "chapter $2 did not print '$1': $(cat log)"
    if grep -q 'Workbook simulator' log && grep -Eq '[0-9] (ms|GB/s)' log; then
        fail "chapter $2 showed the simulator's time as speed: $(cat log)"
    fi
}

# ends_with FILE BYTE...: a binary PNM file's pixels come last.
ends_with() {
    local found
    found=$(tail -c $(($# - 1)) "$1" | od -An -v -tu1 | xargs)
    [[ $found == "${*:2}" ]] || fail "$1 holds $found, not ${*:2}"
}

prints 'block  1:    3    4    5' 0 2 3
prints 'elements are doubled' 1
prints 'p( 3) =  46' 6

echo 'P3 3 2 255  255 0 0  0 255 0  0 0 255  1 2 3  0 0 0  255 255 255' >in.ppm
prints 'Wrote gray.pgm (3 x 2)' 2 in.ppm gray.pgm
ends_with gray.pgm 76 150 29 2 0 255

for chapter in 3 4; do
    prints "Wrote turned$chapter.ppm (2 x 3)" $chapter in.ppm turned$chapter.ppm
    ends_with turned$chapter.ppm 255 0 0 1 2 3 0 255 0 0 0 0 0 0 255 255 255 255
done

# Two pixels, each clamped outwards. The centre tap is 0.126 and each side has half of the rest, so
# a pixel keeps 0.563 of itself.
echo 'P3 2 1 255  200 0 50  0 100 50' >pair.ppm
prints 'Wrote blurred.ppm (2 x 1)' 5 pair.ppm blurred.ppm
ends_with blurred.ppm 113 44 50 87 56 50
