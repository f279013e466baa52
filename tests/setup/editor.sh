#!/usr/bin/env bash
# clangd reads a student's files without false errors, and still finds true ones.
# shellcheck source=tests/setup/machine.sh
source "$(dirname "${BASH_SOURCE[0]}")/machine.sh"

clangd=$(command -v clangd-22 || command -v clangd) || skip "clangd is not installed"

# check STATUS FILE. The first line is enough for the slow part, the trial of each refactoring.
check() {
    exits "$1" "$clangd" --check="$2" --check-lines=1 --log=error
}

test_in_a_new_workbook() {
    local stub
    exits 0 "$build/bin/workbook" init "my café"
    for stub in "my café"/chapters/*/*.cu "my café"/chapters/02_*/main.c; do check 0 "$stub"; done
    stub="my café/chapters/04_transpose_coalesced/transpose_coalesced.cu"
    cp "$source_folder"/solutions/04_*/textbook.cu "$stub"
    check 0 "$stub"
    echo '__global__ void wrong() { threadIdx.w; }' >>"$stub"
    check 3 "$stub"
    says "no member named 'w'"
}

test_in_a_checkout() {
    mkdir -p checkout/build/lib/workbook
    cp -R "$source_folder"/{.clangd,.clang-tidy,chapters,common} checkout
    output=$(<"$build/lib/workbook/compile_commands.json")
    echo "${output//"\"$source_folder\""/"\"$scratch/checkout\""}" \
        >checkout/build/lib/workbook/compile_commands.json
    check 0 checkout/chapters/01_vector_double/vector_double.cu
}

"test_$test_name"
