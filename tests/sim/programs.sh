#!/usr/bin/env bash
# `workbook sim` on programs that were written for nvcc. Usage: programs.sh TEST BUILD_FOLDER
# shellcheck source=tests/loop/student.sh
source "$(dirname "$0")/../loop/student.sh" "$2/bin/workbook"
export WORKBOOK_CACHE=$work/cache

# It prints what its header and its options say.
write_program() {
    mkdir -p 'my headers'
    echo '#define FROM_HEADER 1' >'my headers/values.h'
    cat >main.cu <<'END'
#include <cstdio>
#include <values.h>
__global__ void say()
{
#ifdef __CUDA_ARCH__
    printf("said %d %d %d %ld\n", FROM_HEADER, GIVEN, __CUDA_ARCH__, __cplusplus);
#endif
}
int main() { say<<<1, 1>>>(); return cudaDeviceSynchronize(); }
END
}

test_nvccs_options() {
    write_program
    workbook 0 sim -I 'my headers' -DGIVEN=2 -arch=sm_80 -std c++14 -O3 -lcublas main.cu
    says "said 1 2 800 201402"
    workbook 0 sim main.cu '-Imy headers' -D GIVEN -arch native --std=c++20
    says "said 1 1 900 202002"
    workbook 2 sim main.cu -arch sm_90a --card t4
    says "t4, whose architecture is 75, does not run code for sm_90a"
    workbook 2 sim main.cu -arch hopper
    workbook 2 sim main.cu -std=c++4
    workbook 2 sim main.cu -I
    says "-I needs a value"
}

test_a_missing_header() {
    echo '#include "elsewhere.h"' >main.cu
    workbook 1 sim main.cu
    says "elsewhere.h.*-I FOLDER"
    does_not_say "copy of your file"
}

test_the_build_is_kept() {
    write_program
    local sim=(sim main.cu -I 'my headers' -DGIVEN=2) entries
    workbook 0 "${sim[@]}"
    entries=$(ls -i "$WORKBOOK_CACHE")
    [[ -n $entries ]] || fail "nothing was kept"
    workbook 0 "${sim[@]}"
    [[ $(ls -i "$WORKBOOK_CACHE") == "$entries" ]] || fail "it was compiled again"
    echo '#define FROM_HEADER 7' >'my headers/values.h'
    workbook 0 "${sim[@]}"
    says "said 7 2"
}

test_c_and_cpp_files() {
    echo 'int class(void) { return 4; }  int from_c(void) { return class(); }' >plain.c
    # As CUDA, this name is taken.
    echo 'static unsigned umax(unsigned, unsigned) { return 5; }
        unsigned from_cpp() { return umax(0U, 0U); }' >plain.cpp
    echo '__global__ void idle() {}  int from_cuda() { idle<<<1, 1>>>(); return 6; }' >misnamed.cpp
    echo 'extern "C" int from_c(); unsigned from_cpp(); int from_cuda();
        int main() { return from_c() + from_cpp() + from_cuda(); }' >main.cu
    workbook 15 sim main.cu plain.c plain.cpp misnamed.cpp
}

test_allowed_findings() {
    echo '__global__ void count(int *n) { *n += threadIdx.x; }
        int main() { int *n; cudaMallocManaged(&n, 4); count<<<1, 64>>>(n); }' >main.cu
    workbook 1 sim main.cu --allow leak
    says "error.race.*Allowed .leak.: .*main.cu:2"
    workbook 0 sim main.cu --allow leak,race
    workbook 0 sim main.cu --allow race --allow leak
    workbook 2 sim main.cu --allow timeout
    says "--allow takes out-of-bounds"
}

test_a_missing_function_stops_only_its_caller() {
    echo 'extern "C" int cufftPlan1d(); extern "C" int cuMemAlloc();
        int main(int count, char **) { if (count == 2) cufftPlan1d();
            if (count == 3) cuMemAlloc(); }' >main.cu
    workbook 0 sim main.cu
    workbook 3 sim main.cu -- one
    says "has no .cufftPlan1d. main.cu:2"
    workbook 3 sim main.cu -- one two
    says "has no .cuMemAlloc. main.cu:3"
}

test_a_finding_in_a_helper_names_its_callers() {
    echo '__device__ void put(int *at) { *at = 1; }
        __device__ void put_next(int *at) { put(at + 1); }
        __global__ void overrun(int *n) { put_next(n); }
        int main() { int *n; cudaMalloc(&n, 4); overrun<<<1, 1>>>(n); cudaFree(n); }' >main.cu
    workbook 1 sim main.cu
    says "main.cu:1: .*called from main.cu:2, from main.cu:3"
    workbook 1 sim main.cu --debug
    says "main.cu:1: .*called from main.cu:2, from main.cu:3"
}

test_cublas() {
    output=$("$program" sim "$root/tests/sim/programs/blas.cu" 2>&1) && return
    output_has "cublas_v2.h. is not among" && skip "this toolkit has no cuBLAS"
    fail "its products are wrong"
}

"test_$1"
