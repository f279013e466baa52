#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the autograder's image.
set -euo pipefail

bundle=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
release=$(cut -d. -f1,2 "$bundle/cuda-version")
# shellcheck source=common/setup/toolchain.sh
source "$bundle/workbook/common/setup/toolchain.sh"

# NVIDIA's wheels have no nvcc before CUDA 13, but its Debian packages do. This takes no driver.
install_cuda_12() {
    local version=${release/./-} distribution machine repository
    # shellcheck source=/dev/null
    distribution=$(source /etc/os-release && echo "$ID${VERSION_ID//./}")
    machine=$(uname -m | sed s/aarch64/sbsa/)
    repository=https://developer.download.nvidia.com/compute/cuda/repos/$distribution/$machine
    export DEBIAN_FRONTEND=noninteractive
    apt-get update
    apt-get install -y --no-install-recommends ca-certificates curl g++
    curl -fsSL -o /tmp/cuda-keyring.deb "$repository/cuda-keyring_1.1-1_all.deb"
    dpkg -i /tmp/cuda-keyring.deb
    apt-get update
    apt-get install -y --no-install-recommends "cuda-nvcc-$version" "cuda-cudart-dev-$version"
}

# Ubuntu 22.04's own CUDA is too old, and the instructor's release compiles what theirs does.
if [[ -z ${CUDACXX-}$(recent_nvccs) ]]; then
    if ((${release%.*} < 13)); then
        install_cuda_12
    else
        # Not in root's home, since students' code is compiled as another user.
        export WORKBOOK_SETUP=pip WORKBOOK_CUDA_VERSION=$release
        export WORKBOOK_PREFIX=${WORKBOOK_PREFIX:-/opt/cuda-wheels}
    fi
fi
chmod -R u+rwX "$bundle/workbook"
chmod +x "$bundle/workbook/workbook" "$bundle"/workbook/common/setup/*
# The launcher installs what is missing and builds the grader.
CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-2} "$bundle/workbook/workbook" --version
