# shellcheck shell=bash
# Finds nvcc, a host compiler that it accepts, and the GPU's architecture. The launcher, CMake and
# the doctor all search with these functions, so they cannot disagree.
# CUDACXX, CUDAHOSTCXX and CUDAARCHS, which are CMake's own variables, override the three.

setup_folder=$(dirname "${BASH_SOURCE[0]}")
# Where /proc, /dev, /usr and the like are read from. Tests imitate other machines with it.
system=${WORKBOOK_SYSTEM_ROOT-}
readonly oldest_cuda=12 architecture_without_card=75

have() {
    command -v -- "$1" >/dev/null
}

# Reads names of programs, and prints the absolute path of each that exists, once. Links are not
# followed in what it prints: a compiler wrapper may depend on the name that it is called by.
existing_programs() {
    local name path real
    local -A seen=()
    while IFS= read -r name; do
        path=$(type -P -- "$name") || continue
        real=$(readlink -f -- "$path")
        [[ -n ${seen[$real]-} ]] || realpath --no-symlinks -- "$path"
        seen[$real]=1
    done
}

newest_first() {
    printf '%s\n' "$@" | sort -rV
}

installed_nvccs() {
    {
        type -aP nvcc || true
        printf '%s/bin/nvcc\n' "${CUDA_HOME:-/nonexistent}" "${CUDA_PATH:-/nonexistent}" \
            "$system/usr/local/cuda" "$system/opt/cuda"
        newest_first "$system"/usr/local/cuda-*/bin/nvcc
    } | existing_programs
}

# Prints "13.0", or nothing if the program does not answer as nvcc does.
nvcc_release() {
    "$1" --version 2>/dev/null | sed -n 's/.*release \([0-9]*\.[0-9]*\).*/\1/p'
}

nvcc_is_recent() {
    local release
    release=$(nvcc_release "$1")
    [[ -n $release ]] && ((${release%.*} >= oldest_cuda))
}

nvcc_candidates() {
    if [[ -n ${CUDACXX-} ]]; then existing_programs <<<"$CUDACXX"; else installed_nvccs; fi
}

recent_nvccs() {
    local candidate
    while IFS= read -r candidate; do
        if nvcc_is_recent "$candidate"; then echo "$candidate"; fi
    done < <(nvcc_candidates)
}

# Prints "VARIABLE COMPILER" for each -ccbin that the environment adds to nvcc's command line.
ccbins_in_environment() {
    local variable
    for variable in NVCC_PREPEND_FLAGS CUDAFLAGS NVCC_APPEND_FLAGS; do
        grep -oE -- '(-ccbin|--compiler-bindir)[= ]+[^ ]+' <<<"${!variable-}" |
            sed -E "s/^[^= ]+[= ]+/$variable /" || true
    done
}

# The C++ compilers to offer the nvcc $1, best first. One beside it comes from the same conda prefix.
installed_host_compilers() {
    {
        ccbins_in_environment | cut -d' ' -f2-
        printf '%s\n' "${NVCC_CCBIN:-/nonexistent}" "$(dirname "$1")/g++" g++
        compgen -c g++- | grep -E '^g\+\+-[0-9]+$' | sort -rV || true
        echo clang++
        compgen -c clang++- | grep -E '^clang\+\+-[0-9]+$' | sort -rV || true
    } | existing_programs
}

host_compiler_candidates() {
    if [[ -n ${CUDAHOSTCXX-} ]]; then
        existing_programs <<<"$CUDAHOSTCXX"
    else
        installed_host_compilers "$1"
    fi
}

# run_nvcc NVCC HOST_COMPILER ARGUMENT...: as CMake would call it, with its messages in English.
run_nvcc() {
    local flags
    read -ra flags <<<"${CUDAFLAGS-}"
    LC_ALL=C "$1" -ccbin "$2" "${flags[@]}" -Wno-deprecated-gpu-targets "${@:3}"
}

c_compiler_works() {
    local compiler
    read -ra compiler <<<"${CC:-cc}"
    LC_ALL=C "${compiler[@]}" -x c - -o "$1/plain" <<<$'#include <stdio.h>\nint main(void){return 0;}'
}

# Sets `nvcc` and `host_compiler` to the first pair that builds the probe, as $1/probe.
find_compilers() {
    while IFS= read -r nvcc; do
        while IFS= read -r host_compiler; do
            if run_nvcc "$nvcc" "$host_compiler" "$setup_folder/probe.cu" -o "$1/probe" \
                &>/dev/null </dev/null; then
                return 0
            fi
        done < <(host_compiler_candidates "$nvcc")
    done < <(recent_nvccs)
    return 1
}

# probe_value KEY OUTPUT
probe_value() {
    sed -n "s/^$1=//p" <<<"$2"
}

# WSL keeps nvidia-smi outside the path of a shell that is not a login's.
nvidia_smi() {
    PATH=$PATH:$system/usr/lib/wsl/lib timeout 20 nvidia-smi "$@"
}

# Prints the card's compute capability ("86"), or nothing. $1 is the probe's output, which knows it
# on a Jetson too; nvidia-smi knows it when the driver is too old for the probe.
card_capability() {
    {
        probe_value capability "$1"
        nvidia_smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | tr -d . || true
    } | awk '/^[0-9]+$/ && !found++'
}

nvcc_architectures() {
    "$1" --list-gpu-arch | sed -n 's/^compute_\([0-9]*\)$/\1/p' | sort -n
}

# The number in CUDAARCHS, however it is spelt: 86, 8.6, sm_86, 86-real. Nothing for `native`.
requested_architecture() {
    local wanted=${CUDAARCHS-}
    if [[ ${wanted//./} =~ [0-9]+ ]]; then echo "${BASH_REMATCH[0]}"; fi
}

# choose_architecture NVCC CAPABILITY: sets `architecture`, and `architecture_reason` to say why.
# shellcheck disable=SC2034 # both are for the caller
choose_architecture() {
    local nearest
    architecture=$(requested_architecture)
    if [[ -n $architecture ]]; then
        architecture_reason="as asked"
    elif [[ -z $2 ]]; then
        architecture=$architecture_without_card architecture_reason="no GPU found"
    else
        # A card newer than the toolkit runs the PTX of an older architecture.
        nearest=$(nvcc_architectures "$1" | awk -v card="$2" '$1 <= card {n = $1} END {print n}')
        architecture=${nearest:-$architecture_without_card}
        case $nearest in
        "$2") architecture_reason="detected" ;;
        "") architecture_reason="this toolkit has dropped the card's, $2: run \`workbook doctor\`" ;;
        *) architecture_reason="this toolkit's nearest to the card's, $2" ;;
        esac
    fi
}

nvcc_knows_architecture() {
    grep -qx "$2" <<<"$(nvcc_architectures "$1")"
}
