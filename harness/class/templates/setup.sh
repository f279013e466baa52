#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the autograder's image.
set -euo pipefail

bundle=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")

# Ubuntu 22.04's own CUDA is too old. This takes the instructor's version from NVIDIA, no driver.
install_cuda() {
    local version system machine repository
    version=$(cut -d. -f1,2 "$bundle/cuda-version" | tr . -)
    # shellcheck source=/dev/null
    system=$(source /etc/os-release && echo "$ID${VERSION_ID//./}")
    machine=$(uname -m | sed s/aarch64/sbsa/)
    repository=https://developer.download.nvidia.com/compute/cuda/repos/$system/$machine
    export DEBIAN_FRONTEND=noninteractive
    apt-get update
    apt-get install -y --no-install-recommends ca-certificates curl g++
    curl -fsSL -o /tmp/cuda-keyring.deb "$repository/cuda-keyring_1.1-1_all.deb"
    dpkg -i /tmp/cuda-keyring.deb
    apt-get update
    apt-get install -y --no-install-recommends "cuda-nvcc-$version" "cuda-cudart-dev-$version"
}

if [[ -z ${CUDACXX-} && ! -x /usr/local/cuda/bin/nvcc ]] && ! command -v nvcc >/dev/null; then
    install_cuda
fi
chmod -R u+rwX "$bundle/workbook"
chmod +x "$bundle/workbook/workbook" "$bundle"/workbook/common/setup/*
# The launcher installs the libraries and builds the grader.
CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-2} "$bundle/workbook/workbook" --version
