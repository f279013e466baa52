# shellcheck shell=bash
# What the picture tests share. It moves to a scratch folder that holds clean.ppm: 48 x 32, in six
# flat squares, which even JPEG keeps nearly exact. $1 is the copy_picture program.
set -euo pipefail

copy_program=$1
if ! command -v gm >/dev/null; then
    echo "skipped: the gm program, which makes the test images, is not installed"
    exit 77
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export OMP_NUM_THREADS=1

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

copy() {
    "$copy_program" "$@" >stdout.txt 2>stderr.txt
}

# with_segment IN.jpg BYTES: prints the JPEG with those bytes, in printf's escapes, after its start.
with_segment() {
    head -c 2 "$1"
    printf '%b' "$2"
    tail -c +3 "$1"
}

echo 'P3 3 2 255  255 0 0  0 255 0  0 0 255  10 20 30  200 150 100  255 255 255' >squares.ppm
gm convert squares.ppm -sample '48x32!' clean.ppm
