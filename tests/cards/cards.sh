# shellcheck shell=bash
# What these suites share. Each is run as `SUITE.sh TEST BUILD_FOLDER`.
# shellcheck source=tests/loop/student.sh
source "$(dirname "${BASH_SOURCE[0]}")/../loop/student.sh" "$2/bin/workbook"
export WORKBOOK_CACHE=$2/test-cache

# edited SED_SCRIPT: makes mine.cu from the solution of step 4a, the quickest with a barrier.
edited() {
    sed "$1" "$root/solutions/04a_reverse_slices/textbook.cu" >mine.cu
}

# grades STATUS OPTION...
grades() {
    workbook "$1" grade 4a --file mine.cu "${@:2}"
}

# opting_in KILOBYTES
opting_in() {
    edited "s/^    \([a-z_]*\)<<</    cudaFuncSetAttribute(\1, cudaFuncAttributeMaxDynamicSharedMemorySize, $1 << 10);\n&/"
}
