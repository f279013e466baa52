#!/bin/bash
# A file that cannot be used gets a message with its name and the cause, and leaves no output.
# shellcheck source=tests/common/pictures.sh
source "$(dirname "$0")/pictures.sh"

# refused IN OUT BLAMED CAUSE
refused() {
    local status=0
    copy "$1" "$2" || status=$?
    [[ $status == 1 ]] || fail "$1 to $2 ended with status $status"
    [[ $(cat stderr.txt) == "$3: "*"$4"* ]] || fail "$1 to $2 should say '$4': $(cat stderr.txt)"
    [[ ! -f $2 && -z $(find . -name '*.part*') ]] || fail "$1 to $2 left output behind"
}

unreadable() {
    refused "$1" out.png "$1" "$2"
}

unreadable missing.png 'No such file'
mkdir folder.png
unreadable folder.png 'directory'
: >empty.png
unreadable empty.png 'empty'
echo '<svg/>' >drawing.png
unreadable drawing.png 'unknown format'
gm convert clean.ppm animation.gif
unreadable animation.gif 'unknown format'

# Detail everywhere, so that the pixels take up most of each file.
gm convert clean.ppm -sample '12x8!' -resize '192x128!' -swirl 300 busy.ppm
gm convert busy.ppm busy.png
gm convert busy.ppm busy.bmp
gm convert busy.ppm busy.jpg
gm convert busy.ppm -interlace line busy-progressive.jpg
gm convert busy.ppm -quality 0 busy-text.ppm
gm convert busy.ppm -colors 50 -compress rle BMP3:busy-packed.bmp
with_segment busy.jpg '\xff\xfe\0\x03a\0\0' >busy-padded.jpg
for whole in busy*; do
    copy "$whole" whole.png || fail "$whole was refused: $(cat stderr.txt)"
    size=$(wc -c <"$whole")
    for kept in 12 $((size / 2)) $((size * 9 / 10)); do
        head -c "$kept" "$whole" >"$kept-of-$whole"
        unreadable "$kept-of-$whole" 'damaged'
    done
done

for whole in busy.png busy.jpg; do
    cp "$whole" "holed-$whole"
    dd if=/dev/zero of="holed-$whole" bs=1 seek=2000 count=512 conv=notrunc 2>/dev/null
    unreadable "holed-$whole" 'damaged'
done

for format in png bmp jpg ppm; do
    gm convert clean.ppm -sample '32769x1!' "wide.$format"
    unreadable "wide.$format" 'too large'
done
# A header that promises more than 2^28 pixels, over a file that is nearly all one hole.
printf 'P5 20000 20000 255\n' >huge.pgm
truncate -s 400000019 huge.pgm
unreadable huge.pgm '20000 x 20000'

refused clean.ppm out.xyz out.xyz 'unknown format'
refused clean.ppm nowhere/out.png nowhere/out.png 'No such file'
refused clean.ppm folder.png folder.png 'directory'

echo precious >kept.png
! copy empty.png kept.png || fail "an empty file was accepted"
[[ $(cat kept.png) == precious ]] || fail "a failure changed the file that was already there"

! copy clean.ppm || fail "one argument was accepted"
grep -q 'IN OUT' stderr.txt || fail "one argument should draw the usage"
