#!/usr/bin/env bash
# Brings about each fault that the doctor knows, and checks the cause, the tool's words and the fix.
# shellcheck source=tests/setup/machine.sh
source "$(dirname "${BASH_SOURCE[0]}")/machine.sh"

doctor=$source_folder/common/setup/doctor
release=$("$real_nvcc" --version | sed -n 's/.*release \([0-9.]*\),.*/\1/p')
# The numbers of the runtime's errors.
insufficient_driver=35 no_device=100 no_kernel_image=209 unsupported_ptx=222

nvidia_card_on_the_bus() {
    system_file /sys/bus/pci/devices/0000:01:00.0/vendor 0x10de
    system_file /sys/bus/pci/devices/0000:01:00.0/class 0x030000
}

test_grading_works() {
    exits 0 env WORKBOOK_HOME="$scratch" "$build/bin/workbook" doctor
    says "The probe links and runs" "Grading works"
    never_says "fault "
}

test_grading_is_broken() {
    program broken "echo 'workbook: no back end'; exit 3"
    exits 1 "$doctor" ./broken 00_any stub.cu
    says "Grading does not work" "no back end"
}

test_no_gpu_is_normal() {
    exits 0 "$doctor"
    says "No GPU. That is fine"
    never_says warning
}

test_no_nvcc() {
    unset CUDACXX
    hide nvcc micromamba mamba conda
    mock python3 'exit 1'
    exits 1 "$doctor"
    says "There is no nvcc" "Install micromamba"
    mock python3 'exit 0'
    exits 1 "$doctor"
    says "fix: WORKBOOK_SETUP=pip ./workbook"
}

test_nvcc_off_the_path_is_found() {
    unset CUDACXX
    hide nvcc
    program system/usr/local/cuda/bin/nvcc "exec '$real_nvcc' \"\$@\""
    exits 0 "$doctor"
    says "nvcc is $scratch/system/usr/local/cuda/bin/nvcc"
}

test_several_toolkits() {
    mock nvcc 'echo "Cuda compilation tools, release 11.5, V11.5.119"'
    export CUDA_HOME=$scratch/toolkit
    exits 1 env CUDACXX="$scratch/mocks/nvcc" "$doctor"
    says "is CUDA 11.5, and the workbook needs 12.0" "fix: CUDACXX="
    exits 0 env -u CUDACXX "$doctor"
    says "not used: $scratch/mocks/nvcc, CUDA 11.5"
}

test_headers_of_another_toolkit() {
    mkdir old
    printf '#define CUDART_VERSION 11080\n#error not for this nvcc\n' >old/cuda_runtime_api.h
    echo '#include "cuda_runtime_api.h"' >old/cuda_runtime.h
    exits 1 env NVCC_PREPEND_FLAGS="-I$scratch/old" "$doctor"
    says "nvcc is CUDA $release, but the runtime's headers are CUDA 11.8" "unset NVCC_PREPEND_FLAGS"
}

test_runtime_of_another_toolkit() {
    imitate RUNTIME=11080
    exits 1 "$doctor"
    says "the runtime that it links is CUDA 11.8" libcudart_static.a
}

test_cmake_takes_the_runtime_of_its_nvcc() {
    mkdir -p other/lib
    touch other/lib/libcudart{.so,_static.a}
    exits 0 env CUDACXX="$real_nvcc" cmake -S "$source_folder/chapters/01_vector_double" -B alone \
        -DCMAKE_PREFIX_PATH="$scratch/other"
    output=$(grep -i '^CUDA_cudart' alone/CMakeCache.txt)
    says libcudart_static.a
    never_says "$scratch/other"
}

test_refused_host_compiler() {
    future_compiler future/g++
    mock g++-98 "exec '$real_host_compiler' \"\$@\""
    hide 'g++*' 'clang++*'
    exits 1 env CUDAHOSTCXX="$scratch/future/g++" "$doctor"
    says "refuses the host compiler" "unsupported GNU version" "CUDAHOSTCXX=$scratch/mocks/g++-98"
}

test_supported_host_compiler_is_found() {
    unset CUDAHOSTCXX
    future_compiler mocks/g++
    mock g++-98 "exec '$real_host_compiler' \"\$@\""
    exits 0 "$source_folder/common/setup/find-toolchain"
    says "$scratch/mocks/g++-98"
    exits 0 "$doctor"
    says "nvcc -ccbin $scratch/mocks/g++-98"
}

test_ccbin_given_twice() {
    future_compiler future/g++
    exits 1 env NVCC_APPEND_FLAGS="-ccbin $scratch/future/g++" "$doctor"
    says "-ccbin is given twice" "incompatible redefinition" "unset NVCC_APPEND_FLAGS"
}

test_failed_probe_is_not_a_missing_library() {
    exits 1 env CUDAFLAGS=--no-such-option "$doctor"
    says "could not compile a small probe" "Unknown option '--no-such-option'" "unset CUDAFLAGS"
    never_says missing
}

test_missing_library() {
    mock pkg-config "case \"\$*\" in *jansson*) echo \"No package 'jansson' found\"; exit 1 ;; esac"
    exits 1 "$doctor"
    says "Libraries are missing: libjansson-dev." "No package 'jansson' found"
}

test_no_driver() {
    nvidia_card_on_the_bus
    exits 0 "$doctor"
    says "NVIDIA card, but no driver" cudaErrorInsufficientDriver "sudo reboot"
}

test_old_driver() {
    imitate START=$insufficient_driver DRIVER=11040
    exits 0 "$doctor"
    says "it supports CUDA 11.4, and the toolkit is $release" "driver version is insufficient"
}

test_driver_too_old_for_ptx() {
    imitate CARD=86 DRIVER=12000 LAUNCH=$unsupported_ptx
    exits 0 env CUDAARCHS=75 "$doctor"
    says "driver is older than the runtime" WORKBOOK_CUDA_VERSION=12.0 "CUDAARCHS=86 ./workbook"
}

test_stub_driver() {
    local stub
    stub=$(find -L "$(dirname "$(built_with CUDA_cudart_static_LIBRARY)")" -maxdepth 2 \
        -path '*/stubs/libcuda.so' -print -quit)
    [[ -n $stub ]] || skip "this toolkit has no stub of libcuda"
    mkdir stubs && ln -s "$stub" stubs/libcuda.so.1
    exits 0 env CUDACXX="$real_nvcc" LD_LIBRARY_PATH="$scratch/stubs:${LD_LIBRARY_PATH:-/kept}" "$doctor"
    says "stub of libcuda" cudaErrorStubLibrary "export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:-/kept}"
}

test_hidden_gpu() {
    imitate START=$no_device DRIVER=13000
    exits 0 env CUDA_VISIBLE_DEVICES= "$doctor"
    says "unset CUDA_VISIBLE_DEVICES"
}

test_wsl() {
    system_file /proc/sys/kernel/osrelease 6.6.87.2-microsoft-standard-WSL2
    exits 0 "$doctor"
    says "No GPU in WSL. That is fine" "in Windows, never inside WSL"
    system_file /usr/lib/wsl/lib/libcuda.so.1
    exits 0 "$doctor"
    says "CUDA does not reach it" "export LD_LIBRARY_PATH=/usr/lib/wsl/lib"
}

test_container_without_its_gpu() {
    nvidia_card_on_the_bus
    system_file /.dockerenv
    exits 0 "$doctor"
    says "container was started without its GPU" "docker run --gpus all"
}

test_working_card() {
    imitate CARD=86 DRIVER=13000
    exits 0 "$source_folder/common/setup/find-toolchain"
    says " 86 detected"
    exits 0 "$doctor"
    says "A kernel runs on the Imitated GPU (architecture 86)"
    never_says warning
}

test_built_for_another_card() {
    imitate CARD=86 DRIVER=13000 LAUNCH=$no_kernel_image
    exits 0 env CUDAARCHS=90 "$doctor"
    says "built for architecture 90, but the Imitated GPU is 86" "no kernel image is available" \
        "CUDAARCHS=86 ./workbook"
}

test_unknown_architecture() {
    exits 1 env CUDAARCHS=42 "$doctor"
    says "cannot build for architecture 42" "CUDAARCHS=75 ./workbook"
}

test_failed_detection_on_a_jetson() {
    system_file /etc/nv_tegra_release "# R35 (release)"
    system_file /proc/device-tree/compatible nvidia,tegra194
    exits 0 "$doctor"
    says "Detection failed: this is a Jetson" "architecture is 72" CUDAARCHS=72
}

test_dropped_card() {
    imitate CARD=35 DRIVER=13000 LAUNCH=$no_kernel_image
    exits 0 "$doctor"
    says "CUDA $release has dropped this card" "sm_35" "--backend sim"
    [[ $release == 12.* ]] && return
    imitate CARD=61 DRIVER=13000 LAUNCH=$no_kernel_image
    exits 0 "$doctor"
    says "has dropped this card" WORKBOOK_CUDA_VERSION=12.9
}

# A copy of the runtime under a name that the loader does not know, as after an install by hand.
test_libcudart_not_found_at_run_time() {
    local major=${release%.*}
    mkdir lib
    LC_ALL=C sed "s/libcudart\.so\.$major/libcudart.so.99/g" "$(built_with CUDA_cudart_LIBRARY)" \
        >lib/libcudart.so
    exits 0 env CUDAFLAGS="-L$scratch/lib" "$doctor"
    says "libcudart is not found at run time" "libcudart.so.99: cannot open shared object file" \
        "export LD_LIBRARY_PATH=$scratch/lib:"
}

test_debuggers() {
    hide cuda-gdb compute-sanitizer
    # A real program whose library has gone.
    cc -shared -x c /dev/null -Wl,-soname,libncursesw.so.4 -o libgone.so
    cc -x c - -L. -Wl,--no-as-needed -lgone -o mocks/cuda-gdb <<<'int main(void) { return 0; }'
    mock apt-get 'exit 1'
    mock id 'echo 0'
    exits 0 "$doctor"
    says "cuda-gdb is installed but cannot start" "libncursesw.so.4: cannot open" \
        "apt-get install libncursesw4" "compute-sanitizer is not installed" "cuda-sanitizer-"
}

test_failed_configure_gives_the_diagnosis() {
    future_compiler future/g++
    exits 1 cmake -S "$source_folder" -B refused -DCMAKE_CUDA_HOST_COMPILER="$scratch/future/g++"
    says "refuses the host compiler" "unsupported GNU version"
    mock pkg-config "case \"\$*\" in *jansson*) exit 1 ;; esac; exec '$(command -v pkg-config)' \"\$@\""
    exits 1 cmake -S "$source_folder" -B incomplete
    says "Libraries are missing: libjansson-dev"
}

[[ $test_name == grading_works ]] || plain_machine
"test_$test_name"
