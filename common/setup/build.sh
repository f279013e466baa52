# shellcheck shell=bash
# Keeps a build folder up to date for the launcher, which sets `root` to the checkout.
# shellcheck disable=SC2154 # root

# shellcheck source=common/setup/requirements.sh
source "$root/common/setup/requirements.sh"

# As with CMake, a choice made once holds until another is made or build/ is removed.
readonly choices=(CUDACXX CUDAHOSTCXX CUDAARCHS WORKBOOK_SETUP WORKBOOK_PREFIX WORKBOOK_CUDA_VERSION)

cached() {
    sed -n "s/^$2:[A-Z]*=//p" "$1/CMakeCache.txt" 2>/dev/null
}

# Takes up the choices that the build in $1 was made with. Fails if the user now asks for others.
recall_choices() {
    local name value status=0
    local -A recorded=()
    if [[ -f $1/launcher/choices ]]; then
        while IFS='=' read -r name value; do recorded[$name]=$value; done <"$1/launcher/choices"
    fi
    for name in "${choices[@]}"; do
        value=${recorded[$name]-}
        if [[ -z ${!name-} ]]; then
            [[ -z $value ]] || export "$name=$value"
        elif [[ ${!name} != "$value" ]]; then
            status=1
        fi
    done
    prefix=
    ((status == 0)) && prefix=${recorded[prefix]-} && use_prefix "$prefix"
}

record_choices() {
    local name
    for name in "${choices[@]}" prefix; do
        printf '%s=%s\n' "$name" "${!name-}"
    done >"$1/launcher/choices"
}

# False also when the checkout has moved, or the toolkit has gone, since.
is_configured() {
    recall_choices "$1" && [[ -f $1/build.ninja || -f $1/Makefile ]] &&
        [[ $(cached "$1" CMAKE_HOME_DIRECTORY) -ef $root && -x $(cached "$1" CMAKE_CUDA_COMPILER) ]]
}

# Asks `find`, not the build tool, which takes many times as long. A file that did not compile
# is tried again each time, since the machine may have been at fault.
is_up_to_date() {
    local stamp=$1/launcher/built
    [[ -f $stamp && -x $1/bin/workbook && ! $root/chapters -nt $stamp ]] &&
        [[ -z $(find "$1/lib/workbook" -name '*.fault' -print -quit 2>/dev/null) ]] &&
        [[ ! $1/CMakeCache.txt -nt $1/launcher/ended ]] && is_configured "$1" &&
        [[ -z $(find "$root"/{CMakeLists.txt,harness,common} -newer "$stamp" -print -quit 2>/dev/null) ]]
}

configure() {
    local folder=$1 log=$1/launcher/configure.log generator
    # The old build stays usable until the new toolchain is known to work.
    if ! install_requirements ||
        { [[ -f $folder/CMakeCache.txt ]] && ! "$setup_folder/find-toolchain" >/dev/null; }; then
        "$setup_folder/doctor"
        return 1
    fi
    generator=$(cached "$folder" CMAKE_GENERATOR) || true
    if [[ -z $generator ]] && have ninja; then generator=Ninja; fi
    rm -rf "$folder"/{CMakeCache.txt,CMakeFiles,build.ninja,Makefile}
    if ! cmake -S "$root" -B "$folder" -G "${generator:-Unix Makefiles}" "${@:2}" &>"$log"; then
        cat "$log"
        grep -q "doctor's diagnosis" "$log" || "$setup_folder/doctor"
        return 1
    fi
    sed -n 's/^-- \(nvcc\|Host compiler\|GPU architecture\|Sandbox\):/workbook: \1:/p' "$log"
    record_choices "$folder"
}

edited_sources() {
    find "$root"/{CMakeLists.txt,harness,common} -type f -newer "$1/launcher/built" 2>/dev/null
}

compile() {
    local log=$1/launcher/build.log
    local command=(cmake --build "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}")
    say "building in $1"
    if [[ -t 2 ]]; then
        "${command[@]}" && return
    else
        "${command[@]}" &>"$log" && return
        tail -n 60 "$log"
    fi
    "$setup_folder/doctor"
    # A fresh build would meet the same mistake in one of the workbook's own files.
    if [[ -n $(edited_sources "$1") ]]; then
        say "the build failed, and these files have changed since it last worked:"
        edited_sources "$1" | head -n 10 >&2
    else
        say "the build failed. If the toolchain or a library has changed, remove $1 and try again."
    fi
    return 1
}

# build_locked FOLDER CMAKE_OPTION...: a second launcher waits here for the first.
build_locked() {
    local folder=$1 lock status=0
    mkdir -p "$folder/launcher" && exec {lock}>"$folder/launcher/lock" || return 1
    flock --nonblock "$lock" || { say "waiting for another start to finish building"; flock "$lock"; }
    if (($# > 1)) || ! is_up_to_date "$folder"; then
        # The stamp has the time at which the build began, so an edit made during it is not missed.
        { is_configured "$folder" || configure "$@"; } && touch "$folder/launcher/begun" &&
            compile "$folder" && mv "$folder"/launcher/{begun,built} &&
            touch "$folder/launcher/ended" || status=1
    fi
    flock --unlock "$lock"
    exec {lock}>&-
    return "$status"
}

ensure_built() {
    is_up_to_date "$1" || build_locked "$1"
}

# ctest names the tests that were skipped, but keeps their reasons in its log.
show_skips() {
    awk '/^[0-9]+\/[0-9]+ Test: / {test = $3}
         tolower($0) ~ /^skip|skipped:|\[ +skipped +\] [a-z_]/ && !seen[test $0]++ {
             if (!count++) print "\nNot checked on this machine:"
             print "  " test ": " $0
         }' "$1/Testing/Temporary/LastTest.log"
}

run_selftest() {
    local folder=$root/build/selftest status=0
    if [[ ${1-} == --help || ${1-} == -h ]]; then
        echo "Usage: ./workbook selftest [CTEST OPTION...]"
        echo "Builds the project's own tests, with sanitizers, and runs them. -R NAME picks some."
        return
    fi
    recall_choices "$root/build" || true
    build_locked "$folder" -DWORKBOOK_TESTS=ON -DWORKBOOK_WERROR=ON -DWORKBOOK_SANITIZE=ON >&2 ||
        return 3
    # Tests set up workbooks of their own. They take the toolchain, but none of the other choices.
    unset WORKBOOK_HOME WORKBOOK_SETUP WORKBOOK_PREFIX WORKBOOK_CUDA_VERSION
    ctest --test-dir "$folder" --parallel "$(nproc)" --output-on-failure --no-tests=error "$@" ||
        status=1
    show_skips "$folder"
    return "$status"
}
