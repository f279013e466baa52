#!/usr/bin/env bash
# What `sim` and `grade` say at the limits of its budget and of the machine.
# Usage: command.sh TEST BUILD_FOLDER. It runs the build without sanitizers that is inside that one.
# shellcheck source=tests/loop/student.sh
source "$(dirname "$0")/../loop/student.sh" "$2/plain/bin/workbook"
limits=$root/tests/sim/programs/limits.cu

test_budget() {
    workbook 1 sim "$limits" --budget 2 -- many_blocks
    says "still making progress.*--budget N"
    does_not_say "cannot end"
    workbook 1 sim "$limits" --budget 2 -- one_long_loop
    says "cannot tell.*--budget N"
    workbook 1 sim "$limits" --budget 2 -- endless_last_block
    says "limits.cu:[0-9]+.*cannot end.*--budget"
    workbook 0 sim "$limits" -- past_the_default_budget
}

test_many_streams() {
    workbook 0 sim "$root/tests/sim/programs/growth.cu" -- fork_and_join 5000
}

test_memory() {
    ulimit -v 1000000
    workbook 0 sim "$limits" -- fill_megabytes 1
    # It runs out in the kernel, and then in cudaMalloc.
    for megabytes in 450 1500; do
        workbook 3 sim "$limits" -- fill_megabytes $megabytes
        says "short of memory"
    done
}

test_memory_in_grading() {
    local line='void *spare; cudaMalloc(&spare, 900 << 20); cudaFree(spare);'
    sed "/^cudaError_t vector_double(/{n; a $line
        }" "$root/solutions/01_vector_double/textbook.cu" >roomy.cu
    (
        ulimit -v 1500000
        workbook 3 grade 1 --file roomy.cu
        says "short of memory"
        does_not_say "error\["
    )
    workbook 0 grade 1 --file roomy.cu
}

"test_$1"
