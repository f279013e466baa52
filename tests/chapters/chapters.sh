# shellcheck shell=bash
# What the tests of the chapters share: the repository's root, a scratch folder and ways to end.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

skip() {
    echo "skipped: $*"
    exit 77
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
    "$@" >"$scratch/log" 2>&1 || fail "$*"$'\n'"$(cat "$scratch/log")"
}

# start_afresh CHAPTER_FOLDER COPY: puts the stubs of the chapter and of its steps in the copy.
start_afresh() {
    find "$1/grading" -type f -regex '.*/stub/[^/]*' -exec cp -t "$2" {} +
}

# student_files CHAPTER_FOLDER: one name a line.
student_files() {
    basename -a "$1"/grading/stub/*.cu
}

# textbook_for CHAPTER_FOLDER FILE
textbook_for() {
    local solutions=$root/solutions/${1##*/}
    if [[ $2 == "${1##*/[0-9][0-9]_}.cu" ]]; then
        echo "$solutions/textbook.cu"
    else
        echo "$solutions/textbook_$2"
    fi
}
