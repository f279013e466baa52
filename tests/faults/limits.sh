#!/usr/bin/env bash
# A machine that is short of something gives `error` or the right verdict, and leaves no trace.
# shellcheck source=tests/faults/faults.sh
source "$(dirname "$0")/faults.sh" "$1" "$2/plain"

# under OPTION VALUE COMMAND...
under() (
    ulimit "$1" "$2"
    "${@:3}"
)

# is_not_blamed WHAT COMMAND...: grades a right file afresh under COMMAND, and then without.
is_not_blamed() {
    echo "// $1" >>"$mine"
    local seen
    seen=$(graded "${@:2}")
    # With no room even for a report, it must still say why.
    [[ -n $seen ]] || expect_text "$1 is named" "$work/err" "workbook: "
    [[ $seen != error* && $seen != pass && -n $seen ]] || seen=spared
    expect "$1" "$seen" spared
    expect "and afterwards" "$(graded)" pass
}

test_low_limits() {
    cp "$textbook" "$mine"
    expect "with no limit" "$(graded)" pass
    for limit in "-v 150000" "-v 400000" "-d 50000" "-f 600" "-f 3000" "-n 12" "-n 20"; do
        read -ra words <<<"$limit"
        is_not_blamed "ulimit $limit" under "${words[@]}"
    done
    expect "a fresh file" "$(echo '// Fresh.' >>"$mine" && graded under -v 150000)" error
    expect_text "is told the limit" "$work/out" "146 MB (ulimit -v)"
}

test_mistakes_are_still_found() {
    { cat "$textbook" && echo 'void warn() { puts("out of memory") }'; } >"$mine"
    expect "a missing semicolon" "$(graded under -v 3000000)" "fail compile-error"
    sed 's/2 \* in/3 * in/' "$textbook" >"$mine"
    expect "a wrong factor" "$(graded under -v 3000000)" "fail wrong-output"
}

test_host_code_is_refused_memory() {
    solve_with 'static char *volatile held = (char *)malloc(3000ul << 20); held[0] = 1;'
    expect "within its cap, but past the machine's" "$(graded under -v 3000000)" error
    expect "with room" "$(graded)" pass
}

test_the_largest_sizes_are_never_skipped() {
    sed 's/<<<blocks,/<<<dim3(12, blocks \/ 12 + 1),/; s/blockIdx.x/(blockIdx.y * 12 + &)/' \
        "$textbook" >"$mine"
    expect "a grid that is too tall past 1.5 GB" "$(graded under -v 2000000)" "fail launch-error"
    expect "and with room" "$(graded)" "fail launch-error"
}

test_a_full_disk() {
    mkdir "$work/small"
    local small=(env TMPDIR="$work/small" bwrap --dev-bind / / --size)
    "${small[@]}" 4096 --tmpfs "$work/small" true || skip "bubblewrap cannot make a small disk here"
    cp "$textbook" "$mine"
    expect "with room" "$(graded)" pass
    for kilobytes in 100 1500 4000; do
        is_not_blamed "$kilobytes KB of disk" \
            "${small[@]}" $((kilobytes << 10)) --tmpfs "$work/small"
    done
}

test_odd_temporary_folders() {
    cp "$textbook" "$mine"
    # shellcheck disable=SC2016 # the names are meant to hold these
    for name in "it's \"a\" \$dollar" '`date` \ é' 'a space'; do
        mkdir "$work/$name"
        echo '// Fresh.' >>"$mine"
        expect "TMPDIR=$name" "$(graded env TMPDIR="$work/$name")" pass
    done
}

test_a_damaged_cache() {
    cp "$textbook" "$mine"
    expect "at first" "$(graded)" pass
    grep -q '"verdict":"pass"' .workbook/cache/entry-*
    sed -i 's/"verdict":"pass"/"verdict":"fail"/' .workbook/cache/entry-*
    expect "a changed result" "$(graded)" pass
    find .workbook/cache -size +20k -exec \
        dd if=/dev/zero of={} bs=1024 seek=2 count=16 conv=notrunc status=none \;
    expect "a changed program" "$(exit_code_of "$program" grade 1 --seed 5)" 0
    truncate -s 10 .workbook/cache/entry-*
    expect "entries cut short" "$(graded)" pass
}

test_a_damaged_build() {
    cp "$textbook" "$mine"
    mkdir "$work/build"
    cp -r "${program%/*}" "${program%/*}/../lib" "$work/build"
    program=$work/build/bin/workbook
    for library in libworkbook_child.a libworkbook_standin.a; do
        local path=$work/build/lib/workbook/$library
        echo "// $library" >>"$mine"
        cp "$path" "$work/whole"
        truncate -s 2000 "$path"
        expect "$library cut short" "$(graded)" error
        expect_text "is named" "$work/out" "$library is damaged"
        cp "$work/whole" "$path"
        expect "and whole again" "$(graded)" pass
    done
}

test_a_caller_that_ignores_children() {
    cp "$textbook" "$mine"
    expect "SIGCHLD ignored" "$(graded env --ignore-signal=CHLD)" pass
}

"test_$1"
((failures == 0))
