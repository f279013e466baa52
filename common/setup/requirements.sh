# shellcheck shell=bash
# What the workbook needs besides CUDA, and the two ways to get it: apt, or a private conda-forge
# prefix. WORKBOOK_SETUP=apt, conda or none chooses one without a question.

# shellcheck source=common/setup/toolchain.sh
source "$(dirname "${BASH_SOURCE[0]}")/toolchain.sh"

# Each is "pkg-config's name, Debian's, conda-forge's".
readonly libraries=(
    "gio-2.0 libglib2.0-dev glib"
    "jansson libjansson-dev jansson"
    "cmocka libcmocka-dev cmocka"
    "libarchive libarchive-dev libarchive"
    "libdw libdw-dev elfutils"
    "GraphicsMagick libgraphicsmagick1-dev graphicsmagick"
)
readonly conda_tools=(cuda-nvcc cuda-cudart-dev gcc gxx cmake ninja make pkg-config bubblewrap)
readonly oldest_cmake=3.22

say() {
    printf 'workbook: %s\n' "$*" >&2
}

cmake_is_recent() {
    have cmake &&
        printf '%s\n' "$oldest_cmake" "$(cmake --version | awk 'NR == 1 {print $3}')" | sort -CV
}

# These print the Debian packages that would supply what is missing.
missing_tools() {
    have cc || [[ -n ${CC-} ]] || echo gcc
    have g++ || [[ -n ${CUDAHOSTCXX-} ]] || echo g++
    have make || echo make
    cmake_is_recent || echo cmake
    have pkg-config || echo pkg-config
}

missing_libraries() {
    local library module package
    for library in "${libraries[@]}"; do
        read -r module package _ <<<"$library"
        pkg-config --exists "$module" &>/dev/null || echo "$package"
    done
}

missing_packages() {
    missing_tools
    missing_libraries
}

may_use_sudo() {
    local answer
    have sudo || return 1
    [[ ${WORKBOOK_SETUP-} != apt ]] || return 0
    [[ -t 0 ]] || return 1
    read -rp "workbook: run \`sudo apt-get install $*\`? [y/N] " answer && [[ $answer == [Yy]* ]]
}

apt_install() {
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    [[ ${WORKBOOK_SETUP:-apt} == apt ]] && have apt-get || return 1
    if (($(id -u) != 0)); then
        may_use_sudo "$@" || return 1
        as_root=(sudo "${as_root[@]}")
    fi
    say "installing $*"
    # One unreachable source fails the update, though the others may have all that is needed.
    "${as_root[@]}" apt-get update -qq </dev/null || true
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=300 \
        "$@" </dev/null
}

# conda's compilers do not work from a folder with a space in its path.
private_prefix() {
    local folder=${XDG_CACHE_HOME:-${HOME:-/ }/.cache}/cuda-workbook
    [[ $folder != *[[:space:]]* ]] || folder=/var/tmp/cuda-workbook-$(id -u)
    echo "${WORKBOOK_PREFIX:-$folder/cuda-$(suitable_cuda_version)}"
}

# CUDA 13 needs driver 580 and a card of compute capability 7.5.
suitable_cuda_version() {
    local driver capability
    driver=$(nvidia_smi --query-gpu=driver_version --format=csv,noheader 2>/dev/null |
        awk -F. '/^[0-9]+\./ && !found++ {print $1}') || true
    capability=$(card_capability "")
    if [[ -n ${WORKBOOK_CUDA_VERSION-} ]]; then
        echo "$WORKBOOK_CUDA_VERSION"
    elif ((${driver:-580} < 580 || ${capability:-75} < 75)); then
        echo 12.9
    else
        echo 13.0
    fi
}

conda_program() {
    printf '%s\n' micromamba mamba conda "${MAMBA_EXE:-/nonexistent}" "${CONDA_EXE:-/nonexistent}" |
        existing_programs | awk 'NR == 1 {print} END {exit NR == 0}'
}

# conda_forge create|install PREFIX PACKAGE...
conda_forge() {
    local conda
    conda=$(conda_program) || return 1
    "$conda" "$1" --yes --quiet --prefix "$2" --override-channels --channel conda-forge "${@:3}" \
        </dev/null
}

# Makes the prefix $1, or finishes one that was interrupted.
create_prefix() {
    local prefix=$1 action=create parent
    parent=$(dirname "$prefix")
    if [[ $prefix != /* || $prefix == *[[:space:]]* ]]; then
        say "WORKBOOK_PREFIX must be an absolute path with no spaces, not '$prefix'"
        return 1
    fi
    # Under /var/tmp, someone else could have put programs there first.
    if [[ -z ${WORKBOOK_PREFIX-} && -e $parent && ! -O $parent ]]; then
        say "$parent belongs to another user; set WORKBOOK_PREFIX to a folder of your own"
        return 1
    fi
    [[ ! -e $prefix/.workbook-ready ]] || return 0
    conda_program >/dev/null && mkdir -p "$parent" || return 1
    [[ ! -d $prefix/conda-meta ]] || action=install
    say "installing CUDA $(suitable_cuda_version) and the libraries from conda-forge (about 2 GB)"
    say "into $prefix"
    conda_forge "$action" "$prefix" "cuda-version=$(suitable_cuda_version)" "${conda_tools[@]}" \
        "${libraries[@]##* }" && touch "$prefix/.workbook-ready"
}

# Only search paths change. Activating the prefix would also give nvcc a second -ccbin.
use_prefix() {
    [[ -n $1 && $PATH != "$1/bin:"* ]] || return 0
    export PATH=$1/bin:$PATH PKG_CONFIG_PATH=$1/lib/pkgconfig:$1/share/pkgconfig
}

system_is_ready() {
    local missing
    [[ -n $(recent_nvccs) ]] || return 1
    mapfile -t missing < <(missing_packages)
    if ((${#missing[@]} > 0)); then
        have ninja || missing+=(ninja-build)
        have bwrap || missing+=(bubblewrap)
        apt_install "${missing[@]}" && [[ -z $(missing_packages) ]] || return 1
    fi
    # A toolchain that the user named is not replaced: if it fails, configuring says why.
    [[ -n ${CUDACXX-}${CUDAHOSTCXX-} ]] || CUDAARCHS='' "$setup_folder/find-toolchain" >/dev/null
}

# Installs what is missing. Sets `prefix` if that took a private one.
install_requirements() {
    local wanted
    [[ ${WORKBOOK_SETUP-} != none ]] || return 0
    if [[ ${WORKBOOK_SETUP-} != conda ]] && system_is_ready; then
        return 0
    fi
    [[ ${WORKBOOK_SETUP-} != apt ]] || return 1
    [[ -z ${CUDACXX-} || -n $(recent_nvccs) ]] || return 1
    wanted=$(private_prefix)
    create_prefix "$wanted" || return 1
    prefix=$wanted
    use_prefix "$prefix"
    say "to run its cmake, ctest and nvcc yourself: export PATH=$prefix/bin:\$PATH"
}

# If this fails, `workbook book` names what is missing.
install_book_tools() {
    if [[ -n ${prefix-} ]]; then
        have doxygen || conda_forge install "$prefix" doxygen || true
    elif ! have doxygen || [[ ! -d /usr/share/doxygen-awesome-css ]]; then
        apt_install doxygen doxygen-awesome-css || true
    fi
}
