#!/usr/bin/env bash
# A GPU that is not the simulated card. Its probe is imitated, so code that gets as far as running
# on it has the verdict `error`.
# shellcheck source=tests/cards/cards.sh
source "$(dirname "$0")/cards.sh"
mkdir "$work/copy"
cp -r "$2"/{bin,lib} "$work/copy"
program=$work/copy/bin/workbook

# gpu_is ARCHITECTURE SHARED_KILOBYTES
gpu_is() {
    local lib=$work/copy/lib/workbook
    printf '#!/bin/sh\necho "8000000000 Imitation"\necho "46 1536 16 %d 1024 8192"\n' \
        $(($2 << 10)) >"$lib/gpu_probe"
    sed -i "s/^architecture=.*/architecture=$1/" "$lib/workbook.ini"
}

test_its_branch_is_checked() {
    gpu_is 86 100
    edited 's/^ *__syncthreads.*/#if __CUDA_ARCH__ >= 900\n&\n#endif/'
    grades 1
    says "error\[race\].*only in the code for your GPU's architecture, 86"
    grades 0 --backend sim
    edited 's/^ *__syncthreads.*/&\n#if __CUDA_ARCH__ == 860\n    misspelt();\n#endif/'
    grades 1
    says "does not know the name .misspelt"
}

test_a_larger_one_lifts_the_limit() {
    gpu_is 86 100
    opting_in 96
    grades 3 --card t4
    says "Simulated with your GPU's limits, since on the t4"
    grades 1 --card t4 --backend sim
    opting_in 128
    grades 1 --card t4
}

test_an_older_one_leaves_the_code_to_the_simulator() {
    gpu_is 75 64
    edited '1a #if defined __CUDA_ARCH__ && __CUDA_ARCH__ < 800\n#error "needs Ampere"\n#endif'
    grades 0
    says "85 of 85.*needs a newer GPU than this one"
}

"test_$1"
