# shellcheck shell=bash
# What the tests of the chapters share: the repository's root, a scratch folder and ways to end.
set -euo pipefail

# shellcheck disable=SC2034 # the tests use it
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
