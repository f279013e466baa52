#!/usr/bin/env bash
# The launcher, over a project of one small C file. Mocks stand in for the installers.
# shellcheck source=tests/setup/machine.sh
source "$(dirname "${BASH_SOURCE[0]}")/machine.sh"

project="$scratch/my café"
launcher=$project/workbook

write_program() {
    cat >"$project/harness/main.c" <<END
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int main(int argc, char **argv)
{
    printf("$1 home=%s cwd=%s last=%s\n", getenv("WORKBOOK_HOME"), getcwd(NULL, 0), argv[argc - 1]);
    return argc > 2 ? 7 : 0;
}
END
}

make_project() {
    mkdir -p "$project"/{common,harness,chapters/00_one/grading}
    cp "$source_folder/workbook" "$project"
    cp -R "$source_folder"/common/{cmake,setup} "$project/common"
    write_program first
    cat >"$project/CMakeLists.txt" <<'END'
cmake_minimum_required(VERSION 3.22)
include(common/cmake/FindToolkit.cmake)
project(small C)
add_executable(workbook harness/main.c)
set_target_properties(workbook PROPERTIES RUNTIME_OUTPUT_DIRECTORY bin)
END
}

# Jansson is missing until a mock installer has run. They all log their arguments in `calls`.
lack_a_library() {
    unset WORKBOOK_SETUP
    export XDG_CACHE_HOME=$scratch/cache
    hide micromamba mamba conda sudo apt-get
    mock pkg-config "case \"\$*\" in *jansson*) test -e '$scratch/installed' ;; esac"
    mock id "echo $1"
    mock apt-get "echo \"apt-get \$*\" >>'$scratch/calls'; touch '$scratch/installed'"
    : >calls
}

mock_sudo() {
    mock sudo "echo sudo >>'$scratch/calls'; exec \"\$@\""
}

mock_conda() {
    mock "$1" "echo \"$1 \$*\" >>'$scratch/calls'; mkdir -p \"\$5/bin\"; touch '$scratch/installed'"
}

# pip lays out the wheels as the real ones lie, around this machine's nvcc.
mock_pip() {
    program wheel-nvcc "exec '$real_nvcc' \"\$@\""
    mock python3 "case \"\$*\" in *--version) exit ;; esac
        echo \"python3 \$*\" >>'$scratch/calls'
        test ! -e '$scratch/offline' || exit 1
        while test \"\$1\" != --target; do shift; done
        mkdir -p \"\$2/nvidia/cu13/bin\" \"\$2/nvidia/cu13/lib\"
        touch \"\$2/nvidia/cu13/lib/libcudart.so.13\"
        cp '$scratch/wheel-nvcc' \"\$2/nvidia/cu13/bin/nvcc\""
}

lack_nvcc() {
    unset CUDACXX
    hide nvcc
}

test_builds_once_and_hands_over() {
    exits 0 "$launcher" 'two words'
    says "GPU architecture: 75 (no GPU found)" "first home=$project cwd=$scratch last=two words"
    # Neither a second start nor a student's edit calls for CMake.
    echo '// mine' >"$project/chapters/00_one/one.cu"
    mock cmake 'exit 1'
    exits 7 env WORKBOOK_HOME=/elsewhere "$launcher" a b
    [[ $output == "first home=/elsewhere cwd=$scratch last=b" ]] || fail "it should only hand over"
    rm mocks/cmake

    write_program second
    [[ $("$launcher" x 2>/dev/null) == "second home=$project cwd=$scratch last=x" ]] ||
        fail "it should rebuild, and keep its own words off stdout"
    echo 'not C' >"$project/harness/main.c"
    exits 3 "$launcher"
    says "the build failed" "since it last worked: $project/harness/main.c"
    never_says remove
    exits 0 "$launcher" update
    says "second home=$project cwd=$scratch last=update"
}

test_two_starts_at_once() {
    "$launcher" >one 2>&1 &
    "$launcher" >two 2>&1
    wait $!
    output=$(cat one two)
    (($(grep -c '^first' <<<"$output") == 2)) || fail "both should run the program"
    (($(grep -c 'building in' <<<"$output") == 1)) || fail "only one should build"
}

test_overrides() {
    exits 0 env CUDAARCHS=8.6 "$launcher"
    says "GPU architecture: 86 (as asked)"
    exits 3 env CUDACXX=/no/such/nvcc "$launcher"
    says "/no/such/nvcc, does not exist"
    exits 0 "$launcher"
    never_says building
    mock other-g++ "exec '$real_host_compiler' \"\$@\""
    exits 0 env CUDAHOSTCXX=other-g++ "$launcher"
    says "Host compiler: $scratch/mocks/other-g++" "GPU architecture: 86"
}

test_moved_checkout_with_make() {
    hide ninja
    exits 0 "$launcher"
    mv "$project" moved
    ln -s moved/workbook link
    exits 0 ./link
    says building "home=$scratch/moved"
}

test_root_installs_with_apt() {
    lack_a_library 0
    exits 0 "$launcher"
    grep -q '^apt-get install.* libjansson-dev' calls || fail "it should install Jansson"
}

test_asks_before_sudo() {
    need script
    lack_a_library 1000
    mock_sudo
    exits 3 "$launcher"
    says "sudo apt-get install libjansson-dev"
    output=$(script -qc "'$launcher'" /dev/null <<<n)
    says "[y/N]"
    [[ ! -s calls ]] || fail "it should not use sudo without a yes"
    output=$(script -qc "'$launcher'" /dev/null <<<y)
    says "first home="
    grep -q sudo calls || fail "it should use sudo after a yes"
}

test_without_root_uses_conda_forge() {
    lack_a_library 1000
    mock_conda mamba
    exits 0 "$launcher"
    output=$(<calls)
    says "mamba create" "--prefix $scratch/cache/cuda-workbook/cuda-13.0" \
        "--override-channels --channel conda-forge cuda-version=13.0" jansson
    never_says apt-get
}

test_old_driver_gets_cuda_12() {
    lack_a_library 1000
    mock_conda micromamba
    mock nvidia-smi 'case "$*" in *driver*) echo 550.54.15 ;; *) echo 8.6 ;; esac'
    exits 0 "$launcher"
    says "GPU architecture: 86 (detected)"
    grep -q cuda-version=12.9 calls || fail "it should install CUDA 12"
}

test_names_the_one_thing_to_install() {
    lack_a_library 1000
    exits 3 "$launcher"
    says "Install micromamba"
}

# Colab's CPU runtime.
test_with_neither_nvcc_nor_conda_uses_wheels() {
    local toolkit=$scratch/cache/cuda-workbook/wheels-13.0/nvidia/cu13
    lack_a_library 0
    lack_nvcc
    mock_pip
    touch offline
    exits 3 "$launcher"
    says "pip could not install them"
    rm offline
    exits 0 "$launcher"
    says "nvcc: $toolkit/bin/nvcc" "first home="
    [[ -e $toolkit/lib64/libcudart.so ]] || fail "nvcc and CMake could not find the runtime"
    output=$(<calls)
    says "apt-get install" libjansson-dev "--only-binary :all:" "cuda-toolkit[nvcc," "==13.0.*"

    : >calls
    rm -r "$project/build"
    exits 0 "$launcher"
    [[ ! -s calls ]] || fail "it should install nothing twice"
    exits 3 env WORKBOOK_SETUP=pip WORKBOOK_CUDA_VERSION=12.9 "$launcher"
    says "no nvcc for CUDA 12.9"
}

test_wheels_bring_pip_by_apt() {
    lack_a_library 0
    lack_nvcc
    mock python3 'exit 1'
    exits 3 "$launcher"
    grep -q '^apt-get install.* python3-pip' calls || fail "it should install pip"
}

test_old_glib_is_named_and_not_installed_again() {
    lack_a_library 0
    touch installed
    mock pkg-config 'case "$*" in --atleast*gio*) exit 1 ;; --modversion*) echo 2.64.6 ;; esac'
    exits 3 "$launcher"
    says "glib is 2.64.6, and the workbook needs 2.70 or later" "Install micromamba"
    [[ ! -s calls ]] || fail "apt has no newer one"
    mock_conda micromamba
    exits 0 "$launcher"
    output=$(<calls)
    says "glib>=2.70" "bubblewrap>=0.5"
}

test_macos() {
    mock uname 'echo Darwin'
    exits 3 "$launcher"
    says "dev container" Colab
}

plain_machine
make_project
"test_$test_name"
