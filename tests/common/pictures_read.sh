#!/bin/bash
# An image, however it was saved and whatever it is called, reads as the clean one does.
# shellcheck source=tests/common/pictures.sh
source "$(dirname "$0")/pictures.sh"

exact=0
lossy=0.02 # of the full range

# reads_as FILE EXPECTED TOLERANCE
reads_as() {
    copy "$1" result.ppm || fail "$1 was refused: $(cat stderr.txt)"
    [[ ! -s stderr.txt ]] || fail "$1 drew a complaint: $(cat stderr.txt)"
    gm compare -metric PAE -maximum-error "$3" "$2" result.ppm >/dev/null ||
        fail "$1 does not read as $2"
}

# saved_as FORMAT:FILE TOLERANCE OPTION...
saved_as() {
    gm convert clean.ppm "${@:3}" "$1"
    reads_as "${1#*:}" clean.ppm "$2"
}

saved_as PNG24:true.png $exact
saved_as PNG8:palette.png $exact
saved_as PNG32:alpha.png $exact -matte -operator opacity assign 40%
saved_as PNG:deep.png $exact -depth 16 -operator all add 1 -type truecolor
saved_as PNG:interlaced.png $exact -interlace line
saved_as BMP3:true.bmp $exact -type truecolor
saved_as BMP3:palette.bmp $exact -type palette -compress none
saved_as BMP3:packed.bmp $exact -type palette -compress rle
saved_as BMP:alpha.bmp $exact -type truecolormatte
saved_as PPM:text.ppm $exact -quality 0
saved_as PPM:deep.ppm $exact -depth 16
saved_as PNG:really-a-png.jpg $exact
jpeg=(-quality 100 -sampling-factor 1x1)
saved_as JPEG:plain.jpg $lossy "${jpeg[@]}"
saved_as JPEG:progressive.jpg $lossy "${jpeg[@]}" -interlace line

# The six squares in inks. The fourth needs the black one.
printf '\x00\xff\xff\x00\xff\x00\xff\x00\xff\xff\x00\x00\xaa\x55\x00\xe1\x37\x69\x9b\0\0\0\0\0' >inks
gm convert -size 3x2 -depth 8 cmyk:inks -sample '48x32!' -colorspace cmyk "${jpeg[@]}" cmyk.jpg
[[ $(gm identify -format %r cmyk.jpg) == ColorSeparation* ]] || fail "cmyk.jpg is not CMYK"
reads_as cmyk.jpg clean.ppm $lossy

gm convert clean.ppm -colorspace gray gray.pgm
for name in gray.png gray.jpg gray.bmp; do
    gm convert gray.pgm -quality 100 "$name"
    reads_as "$name" gray.pgm $lossy
done

# A phone's file may carry a video after the image, and padding between segments.
cat plain.jpg clean.ppm >trailer.jpg
reads_as trailer.jpg clean.ppm $lossy
with_segment plain.jpg '\xff\xfe\0\x03a\0\0' >padded.jpg
reads_as padded.jpg clean.ppm $lossy

# What a viewer must do for each of EXIF's eight orientations.
turns=('' '-rotate 0' -flop '-rotate 180' -flip '-rotate 90 -flop' '-rotate 90' '-rotate 270 -flop' '-rotate 270')
for orientation in 1 2 3 4 5 6 7 8; do
    exif='\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0'
    with_segment plain.jpg "$exif\\x0$orientation"'\0\0\0\0\0\0' >"turned$orientation.jpg"
    read -ra options <<<"${turns[orientation]}"
    gm convert clean.ppm "${options[@]}" upright.ppm
    reads_as "turned$orientation.jpg" upright.ppm $lossy
done

# A PNG keeps the same data in a chunk, here after the 33 bytes of its header.
{
    head -c 33 true.png
    printf '\0\0\0\x1aeXIfMM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0\xd6\x67\x4b\x69'
    tail -c +34 true.png
} >turned.png
gm convert clean.ppm -rotate 90 upright.ppm
reads_as turned.png upright.ppm $exact

# Each of these would mean something else to GraphicsMagick.
for name in 'a[0].png' 'a%d.png' '@a.png' 'text:a.png' '|a.png' '-a.png' '*.png' 'é a.PNG'; do
    copy true.png "$name" || fail "could not write $name: $(cat stderr.txt)"
    [[ -f $name ]] || fail "$name was written under another name"
    reads_as "$name" clean.ppm $exact
done

for written in out.bmp:BMP out.png:PNG out.JPG:JPEG out.jpeg:JPEG out.pnm:PPM out.pgm:PGM; do
    copy clean.ppm "${written%:*}" || fail "could not write ${written%:*}"
    [[ $(gm identify -format '%m %wx%h' "${written%:*}") == "${written#*:} 48x32" ]] ||
        fail "${written%:*} is not a ${written#*:}"
done
reads_as out.bmp clean.ppm $exact

cp true.png both.png
copy both.png both.png || fail "could not write over the input"
reads_as both.png clean.ppm $exact

gm convert clean.ppm -sample '32768x2!' longest.png
reads_as longest.png longest.png $exact

copy || fail "no arguments should give the test card"
grep -q 'test card' stdout.txt || fail "the test card was not announced"
