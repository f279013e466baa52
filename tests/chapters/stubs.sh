#!/bin/bash
# The workbook is published with each student's file, and each header, equal to its stub.
#
# This looks at the commit that added or last changed each stub, not at the files on disk, so that
# it still passes for a student who has solved chapters and committed the answers.
# shellcheck source=tests/chapters/chapters.sh
source "$(dirname "$0")/chapters.sh"

cd "$root"
git ls-files --error-unmatch CMakeLists.txt >/dev/null 2>&1 || skip "this is not a git checkout"

released_headers() {
    git ls-files "$1/grading/stub/*.h" "$1/grading/stub/*.cuh" | sed 's|.*/||'
}

for chapter in chapters/[0-9]*; do
    while read -r file; do
        stub=$chapter/grading/stub/$file
        commit=$(git log -1 --format=%H -- "$stub")
        # CI checks the commit that it was given, whichever of the two files that changed.
        [[ -n $commit && -z ${CI-} ]] || commit=HEAD
        git diff --exit-code "$commit:./$stub" "$commit:./$chapter/$file" ||
            fail "$chapter/$file is not its stub in $commit"
    done < <(student_files "$chapter" && released_headers "$chapter")
done
