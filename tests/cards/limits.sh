#!/usr/bin/env bash
# The choice of a card, and what follows from it.
# shellcheck source=tests/cards/cards.sh
source "$(dirname "$0")/cards.sh"

test_the_card_decides() {
    opting_in 96
    grades 0
    says "simulated h100"
    grades 1 --card t4
    says "on the t4 a block can have 65536"
    printf '[course]\nformat = 1\ncard = t4\n' >course.ini
    grades 1 --json
    says '"card": "t4"'
    grades 0 --card rtx4090
}

test_an_unknown_card() {
    local command
    for command in 'grade 1' 'watch 1' 'run 1' 'check 1' 'sim x.cu' 'class . --out marks'; do
        # shellcheck disable=SC2086 # its words
        workbook 2 $command --card v100
        says "takes h100, a100, rtx4090 or t4"
    done
    printf '[course]\nformat = 1\ncard = v100\n' >course.ini
    workbook 3 list
    says "card = v100: expected h100"
}

test_a_class_keeps_its_card() {
    opting_in 96
    mkdir -p in/1001
    cp mine.cu in/1001/reverse_slices.cu
    local class=(class in --out marks --chapters 4a --no-sandbox)
    workbook 0 "${class[@]}" --card t4
    grep -q '"verdict": "fail"' marks/feedback/1001.json || fail "the t4 took it"
    grep -q -- '--card t4' marks/feedback/1001.json || fail "the replay has another card"
    workbook 2 "${class[@]}" --student 1001 --card h100
    says "graded on the t4"
    workbook 0 "${class[@]}"
    grep -q '"verdict": "pass"' marks/feedback/1001.json || fail "the t4's result was kept"
}

test_a_program_sees_the_card() {
    cat >mine.cu <<'END'
#include <cstdio>
__global__ void say()
{
#ifdef __CUDA_ARCH__
    printf("compiled for %d\n", __CUDA_ARCH__);
#endif
}
int main()
{
    cudaDeviceProp card;
    cudaGetDeviceProperties(&card, 0);
    void *plenty = nullptr;
    const cudaError_t status = cudaMalloc(&plenty, 5ull << 30);
    printf("%d.%d with %d: %s\n", card.major, card.minor, card.multiProcessorCount,
           cudaGetErrorName(status));
    say<<<1, 1>>>();
    cudaDeviceSynchronize();
    return cudaFree(plenty);
}
END
    workbook 0 sim mine.cu --card a100
    says "8.0 with 108: cudaSuccess compiled for 800"
    workbook 1 sim mine.cu --memory 4096
    says "9.0 with 132: cudaErrorMemoryAllocation compiled for 900"
}

# The small trials' card admits to two multiprocessors.
test_a_cooperative_grid_has_the_whole_card() {
    edited 's/^extern/__global__ void idle() {}\n&/
        s/^    [a-z_]*<<</    cudaLaunchCooperativeKernel((void *)idle, 100, 1024, nullptr);\n&/'
    grades 0
    grades 1 --card t4
    says "only 40 of its blocks fit"
}

"test_$1"
