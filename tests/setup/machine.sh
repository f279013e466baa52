# shellcheck shell=bash
# What the set-up tests share: a scratch folder, checks of a command's output, and ways to imitate
# another machine. A script that sources this is run as SCRIPT TEST BUILD_FOLDER.
# shellcheck disable=SC2034 # the variables are for those scripts
set -euo pipefail

test_name=$1 build=$2
source_folder=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir mocks system

built_with() {
    sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"
}
real_nvcc=$(built_with CMAKE_CUDA_COMPILER)
real_host_compiler=$(built_with CMAKE_CUDA_HOST_COMPILER)
unset CUDAARCHS CUDA_VISIBLE_DEVICES NVCC_PREPEND_FLAGS NVCC_APPEND_FLAGS WORKBOOK_HOME
# No test installs anything, unless it has first put a mock in the installer's place.
export CUDACXX=$real_nvcc CUDAHOSTCXX=$real_host_compiler WORKBOOK_SETUP=none
export PATH=$scratch/mocks:$PATH

skip() {
    echo "skipped: $1"
    exit 77
}

need() {
    command -v "$1" >/dev/null || skip "$1 is not installed"
}

fail() {
    printf 'FAILED: %s\n--- the last output:\n%s\n' "$1" "${output-}"
    exit 1
}

# exits STATUS COMMAND...: leaves what it printed in `output`.
exits() {
    local status=0
    output=$("${@:2}" 2>&1 </dev/null) || status=$?
    ((status == $1)) || fail "${*:2} exited with $status, not $1"
}

# Messages are wrapped, so these take any run of spaces and newlines for one space.
mentions() {
    [[ $(tr -s ' \n' '  ' <<<"$output") == *"$1"* ]]
}

says() {
    local text
    for text; do mentions "$text" || fail "it should say: $text"; done
}

never_says() {
    ! mentions "$1" || fail "it should not say: $1"
}

# program PATH BODY: writes a shell script.
program() {
    mkdir -p "$(dirname "$1")"
    printf '#!/bin/sh\n%s\n' "$2" >"$1"
    chmod +x "$1"
}

mock() {
    program "$scratch/mocks/$1" "$2"
}

# Takes the programs that match the patterns off the path.
hide() {
    local folder folders pattern shown
    shown=$(mktemp -d "$scratch/path.XXXX")
    IFS=: read -ra folders <<<"${PATH#*:}"
    for folder in "${folders[@]}"; do
        [[ ! -d $folder ]] || find "$folder/" -mindepth 1 -maxdepth 1 ! -type d \
            -exec cp -sn -t "$shown" {} + 2>/dev/null || true
    done
    for pattern; do find "$shown" -name "$pattern" -delete; done
    # These find their own files from the path that they were called by.
    for pattern in cc cmake pkg-config; do
        [[ ! -e $shown/$pattern ]] || {
            folder=$(command -v "$pattern") && rm "$shown/$pattern"
            program "$shown/$pattern" "exec '$folder' \"\$@\""
        }
    done
    PATH=$scratch/mocks:$shown
}

# A machine with no GPU, container, WSL or other toolkit, whatever this one has.
plain_machine() {
    export WORKBOOK_SYSTEM_ROOT=$scratch/system
    unset CUDA_HOME CUDA_PATH MAMBA_EXE CONDA_EXE
    mock nvidia-smi 'exit 9'
    imitate START=35
}

# system_file PATH [TEXT]
system_file() {
    mkdir -p "$(dirname "$scratch/system$1")"
    echo "${2-}" >"$scratch/system$1"
}

# imitate NAME=VALUE...: see imitated_card.h.
imitate() {
    program "$scratch/toolkit/bin/nvcc" "case \"\$*\" in
        *probe.cu*) exec '$real_nvcc' -include '$source_folder/tests/setup/imitated_card.h' \"\$@\" ;;
        *) exec '$real_nvcc' \"\$@\" ;;
    esac"
    export CUDACXX=$scratch/toolkit/bin/nvcc
    unset "${!IMITATED_@}"
    export "${@/#/IMITATED_}"
}

# A real g++ that gives its version as 99, so that nvcc's own check refuses it.
future_compiler() {
    program "$1" "exec '$real_host_compiler' -U__GNUC__ -D__GNUC__=99 \"\$@\""
}
