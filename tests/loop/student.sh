# shellcheck shell=bash
# Sourced by each test here: moves into a fresh workbook of stubs, with no GPU in sight, so that the
# checkout is never changed. $1 is the workbook program.
program=$1
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=tests/support/testing.sh
source "$root/tests/support/testing.sh"
export TMPDIR=$work
export WORKBOOK_HOME="$work/my wörkbook" CUDA_VISIBLE_DEVICES='' COLUMNS=80

for stubs in "$root"/chapters/*/grading/{,*/}stub; do
    [[ -d $stubs ]] || continue
    folder=$WORKBOOK_HOME/chapters/$(basename "${stubs%/grading/*}")
    mkdir -p "$folder"
    cp "$stubs"/* "$folder"
done
cd "$WORKBOOK_HOME"

fail() {
    printf 'FAILED: %s\n--- the last output:\n%s\n' "$1" "${output:-}" >&2
    exit 1
}

# The limit is only there to end a test that has already failed.
eventually() {
    local deadline=$((SECONDS + 240))
    until "$@"; do
        ((SECONDS < deadline)) || fail "it never happened: $*"
        sleep 0.2
    done
}

# workbook STATUS ARGUMENTS...: runs the program, which must exit with STATUS, and sets $output.
workbook() {
    local status=0
    output=$("$program" "${@:2}" 2>&1) || status=$?
    [[ $status == "$1" ]] || fail "workbook ${*:2} exited with $status, not $1"
}

# These match an extended regular expression against $output, with its wrapping undone.
output_has() {
    [[ $(tr -s ' \n' '  ' <<<"$output") =~ $1 ]]
}

says() {
    output_has "$1" || fail "it does not say: $1"
}

does_not_say() {
    ! output_has "$1" || fail "it says: $1"
}
