#!/usr/bin/env bash
# nvcc's warnings, whose lines are the user's, and what the build leaves out for speed.
# shellcheck source=tests/cards/cards.sh
source "$(dirname "$0")/cards.sh"

test_a_warning_is_shown_on_a_pass() {
    edited 's/^ *__syncthreads.*/&\n    int spare;/'
    local warning='reverse_slices.cu:12: nvcc warns: variable .{1,6}spare.{1,6} was declared but never'
    grades 0 --html page.html
    says "$warning"
    grep -qE "$warning" page.html || fail "the page has no warning"
    grades 0 --json # the result is cached
    says "$warning"
    grades 0 --seed 1 # and nvcc's products are
    says "$warning"
}

test_a_stub_draws_no_warning() {
    workbook 1 grade 0
    does_not_say "nvcc warns"
}

test_a_barrier_that_is_not_called() {
    edited 's/__syncthreads()/__syncthreads/'
    grades 1
    says "error\[race\].*expression has no effect.*is named and not called.*why:"
}

test_the_end_of_a_function() {
    local ending='reaches its end without returning a value.*nvcc warns: missing return'
    edited '/return cudaGetLastError/d'
    grades 1
    says "$ending"
    edited 's/^__global__/__device__ int wait()\n{\n    __syncthreads( );\n}\n&/; s/__syncthreads()/wait()/'
    grades 1
    says "$ending"
    edited 's/^__global__/__host__ __device__ int sign(size_t n)\n{\n    if (n > 0)\n        return 1;\n    if (n == 0)\n        return 0;\n}\n&/
        s/__syncthreads()/if (sign(n)) &/; s/n + SLICE - 1/n + SLICE - sign(n)/'
    grades 0
    says "nvcc warns: missing return"
}

test_a_header_in_another_folder() {
    workbook 1 sim "$root/tests/sim/programs/sibling_header/src/main.cu"
    says "error\[out-of-bounds\][^[]*kernels.cuh:6"
    says "error\[race\][^[]*kernels.cuh:21"
    says "error\[uninitialized\].*kernels.cuh:15"
}

# Neither is foreseen, since a macro hides the one, and the other comes in unasked.
test_what_a_lean_build_lacks() {
    edited '1a #define ON_DEVICE __device__\nvoid unused() { [] ON_DEVICE() {}; }'
    grades 0
    edited '1a #define JOIN(a, b) a##b\nint least = JOIN(s, td)::min(1, 2);'
    grades 0
}

test_only_the_edited_file_is_compiled() {
    mkdir "$work/copy"
    cp -r "${program%/bin/*}"/{bin,lib} "$work/copy"
    program=$work/copy/bin/workbook
    local settings=$work/copy/lib/workbook/workbook.ini
    printf '#!/bin/sh\necho "$@" >>"%s"\nexec "%s" "$@"\n' "$work/runs" \
        "$(sed -n 's/^nvcc=//p' "$settings")" >"$work/nvcc"
    chmod +x "$work/nvcc"
    sed -i "s|^nvcc=.*|nvcc=$work/nvcc|" "$settings"
    WORKBOOK_CACHE=$work/cache
    cp "$root/solutions/06_linking/textbook.cu" chapters/06_linking/linking.cu
    cp "$root/solutions/06_linking/textbook_horner.cu" chapters/06_linking/horner.cu
    workbook 0 grade 6
    : >"$work/runs"
    sed -i 's/value \* x/value * 2/' chapters/06_linking/horner.cu
    workbook 1 grade 6
    says "wrong-output"
    output=$(<"$work/runs")
    says horner.cu
    does_not_say linking.cu
}

kept_links() {
    grep -l object_linked.o "$WORKBOOK_CACHE"/* | wc -l
}

# With the real runtime, a link that was made for other objects leaves their names undefined.
test_new_objects_get_a_new_link() {
    WORKBOOK_CACHE=$work/cache
    workbook 0 grade 6 --solution textbook
    find "$WORKBOOK_CACHE" -type f ! -exec grep -q object_linked.o {} \; -delete
    [[ $(kept_links) == 1 ]] || fail "the device link was not kept"
    workbook 0 grade 6 --solution textbook
    (($(kept_links) > 1)) || fail "the old link was used"
}

"test_$1"
