#!/bin/bash
# Every chapter has all its parts, and everything that points into a lesson finds its target.
# shellcheck source=tests/chapters/chapters.sh
source "$(dirname "$0")/chapters.sh"

# The values of the [lesson] group, and of any rule's `lesson` key.
named_headings() {
    awk '/^\[/ { group = $0 }
         /^[a-z]/ && (group == "[lesson]" || $1 == "lesson") { sub(/^[^=]*= */, ""); print }' "$1"
}

general_hints() {
    awk '/^\[hint/ { count++ } /^for *=/ { count-- } END { print count + 0 }' "$1"
}

for chapter in "$root"/chapters/[0-9]*; do
    name=${chapter##*/}
    for part in README.md CMakeLists.txt main.c "${name#*_}.h" grading/{exercise.ini,cases.c}; do
        [[ -s $chapter/$part ]] || fail "$name has no $part"
    done
    [[ -s $chapter/grading/stub/${name#*_}.h ]] || fail "$name keeps no header with its stubs"
    [[ -s $root/tests/submissions/$name/labels.tsv ]] || fail "$name has no sample submissions"

    while read -r file; do
        [[ -s $chapter/grading/stub/$file ]] || fail "$name has no stub for $file"
        [[ -s $(textbook_for "$chapter" "$file") ]] || fail "$name has no textbook for $file"
    done < <(student_files "$chapter")

    sed -n 's/^##* //p' "$chapter/README.md" >"$scratch/headings"
    while read -r heading; do
        grep -qxF "$heading" "$scratch/headings" || fail "$name's lesson has no section '$heading'"
    done < <(named_headings "$chapter/grading/exercise.ini")

    while read -r link; do
        [[ -e $chapter/$link ]] || fail "$name's lesson links to $link, which is not there"
    done < <(grep -o '](\.\.*/[^)#]*' "$chapter/README.md" | cut -c 3-)

    (($(general_hints "$chapter/grading/exercise.ini") >= 3)) || fail "$name has under 3 general hints"
done
