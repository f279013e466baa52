#!/bin/bash
# The workbook is published with each student's file, and each header, equal to its stub.
#
# This looks at the commit that added or last changed each stub, not at the files on disk, so that
# it still passes for a student who has solved chapters and committed the answers.
# shellcheck source=tests/chapters/chapters.sh
source "$(dirname "$0")/chapters.sh"

cd "$root"
git ls-files --error-unmatch CMakeLists.txt >/dev/null 2>&1 || skip "this is not a git checkout"

# A step's stubs lie one folder deeper than its chapter's, and its files beside the chapter's.
mapfile -t stubs < <(git ls-files 'chapters/[0-9]*/stub/*')
((${#stubs[@]} > 0)) || fail "git knows of no stub"
for stub in "${stubs[@]}"; do
    file=${stub%%/grading/*}/${stub##*/}
    commit=$(git log -1 --format=%H -- "$stub")
    # CI checks the commit that it was given, whichever of the two files that changed.
    [[ -n $commit && -z ${CI-} ]] || commit=HEAD
    git diff --exit-code "$commit:./$stub" "$commit:./$file" ||
        fail "$file is not its stub in $commit"
done
