# shellcheck shell=bash
# What the grader's end-to-end tests share. Source it; it makes $work and removes it on exit.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
failures=0

skip() {
    echo "skipped: $*"
    exit 77
}

needs() {
    local program
    for program; do
        command -v "$program" >/dev/null || skip "$program is not installed"
    done
}

# expect WHAT ACTUAL EXPECTED
expect() {
    if [[ $2 == "$3" ]]; then
        echo "ok: $1"
    else
        echo "FAILED: $1: got '$2', expected '$3'"
        failures=$((failures + 1))
    fi
}

# expect_text WHAT FILE TEXT
expect_text() {
    if grep -qF -- "$3" "$2"; then
        echo "ok: $1"
    else
        echo "FAILED: $1: no '$3' in:"
        head -c 3000 "$2"
        failures=$((failures + 1))
    fi
}

# exit_code_of COMMAND...: prints the code, and leaves the output in $work/out and $work/err.
exit_code_of() {
    local code=0
    "$@" >"$work/out" 2>"$work/err" || code=$?
    echo "$code"
}

# field NAME: the first such field in the JSON report in $work/out.
field() {
    sed -n "/^ *\"$1\": /{s/^[^:]*: \"\{0,1\}//; s/\"\{0,1\},\{0,1\}$//; p; q}" "$work/out"
}

# sample WORKBOOK EXERCISE NAME: writes that sample's code to a file, and prints the file's path.
sample() {
    mkdir -p "$work/samples/$2"
    WORKBOOK_HOME=$work/samples "$1" check "$2" --print "$3" >"$work/samples/$2/$3.cu" &&
        echo "$work/samples/$2/$3.cu"
}

finish() {
    exit $((failures > 0))
}
