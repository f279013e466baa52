# shellcheck shell=bash
# The doctor's checks of nvcc, its host compiler, the runtime library and the debuggers.
# shellcheck disable=SC2154 # scratch, setup_folder and oldest_cuda are the doctor's

# 12040 is "12.4".
release_of() {
    echo "$(($1 / 1000)).$(($1 % 1000 / 10))"
}

toolkit_folder() {
    dirname "$(dirname "$(readlink -f "$nvcc")")"
}

# Suggests a toolkit that is installed and recent, or else a new one.
fix_by_another_nvcc() {
    local other
    other=$(CUDACXX='' recent_nvccs | grep -vxF -- "${nvcc:-/}" | head -n 1)
    if [[ -n $other ]]; then
        fix "CUDACXX=$other ./workbook"
    elif ! conda_program >/dev/null && has_pip && [[ ${WORKBOOK_SETUP-} != pip ]] &&
        [[ -z ${CUDACXX-}$(missing_packages)$(outdated_requirements) ]]; then
        fix "WORKBOOK_SETUP=pip ./workbook"
    else
        fix_by_private_toolkit
    fi
}

check_nvcc() {
    local other
    nvcc=$({ recent_nvccs; nvcc_candidates; } | head -n 1)
    release=$(nvcc_release "${nvcc:-false}")
    if [[ -z $nvcc && -n ${CUDACXX-} ]]; then
        fault "The nvcc that was chosen, $CUDACXX, does not exist."
        why "CUDACXX or CMAKE_CUDA_COMPILER names it, or it has gone since the build."
    elif [[ -z $nvcc ]]; then
        fault "There is no nvcc, the CUDA compiler."
        why "It is not on the path, in CUDA_HOME, in /usr/local/cuda or in /opt/cuda. The driver \
does not include it. It needs no GPU."
    elif [[ -z $release ]]; then
        fault "$nvcc does not start, or is not nvcc."
        said "$("$nvcc" --version 2>&1)"
    elif ! nvcc_is_recent "$nvcc"; then
        fault "$nvcc is CUDA $release, and the workbook needs $oldest_cuda.0 or later."
        said "$("$nvcc" --version | grep release)"
    else
        ok "nvcc is $nvcc, CUDA $release."
        while IFS= read -r other; do
            [[ $(nvcc_release "$other") == "$release" ]] || note "Another toolkit is installed, and \
not used: $other, CUDA $(nvcc_release "$other"). CUDACXX chooses between them."
        done < <(installed_nvccs)
        return 0
    fi
    fix_by_another_nvcc
    return 1
}

compile_probe() {
    run_nvcc "$nvcc" "$1" -c "$setup_folder/probe.cu" -o "$scratch/probe.o" "${@:2}" </dev/null
}

# Reads compilers, and prints the first with which nvcc compiles the probe.
first_accepted_compiler() {
    local candidate
    while IFS= read -r candidate; do
        compile_probe "$candidate" &>/dev/null && echo "$candidate" && return
    done
    return 1
}

# nvcc takes the last -ccbin, so the compiler that it runs may not be the one that was chosen.
check_ccbin_given_once() {
    local variable compiler
    while read -r variable compiler; do
        [[ $(type -P -- "$compiler") -ef $host_compiler ]] && continue
        warning "-ccbin is given twice: the workbook passes $host_compiler, and $variable \
passes $compiler."
        said "$(grep -i 'redefinition' <<<"$1")"
        why "nvcc obeys only the last. Activating a conda environment sets such a variable."
        fix "unset $variable"
    done < <(ccbins_in_environment)
}

# Prints the settings that name the folder of the file $1: the way in for another toolkit's files.
settings_that_lead_to() {
    local variable
    for variable in CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH CUDAFLAGS \
        NVCC_PREPEND_FLAGS NVCC_APPEND_FLAGS; do
        [[ "${!variable-} " != *"$(dirname "$1")"?(/)[:\ ]* ]] || echo "$variable"
    done | xargs
}

fix_mixed_toolkits() {
    local settings
    settings=$(settings_that_lead_to "$1")
    if [[ -n $settings ]]; then fix "unset $settings"; else fix_by_another_nvcc; fi
}

# Before the compiler is blamed: another toolkit's headers may not compile at all.
check_headers_match() {
    local header version
    header=$(run_nvcc "$nvcc" "$host_compiler" -E "$setup_folder/probe.cu" 2>/dev/null |
        sed -n 's/^# [0-9]* "\(.*\/cuda_runtime_api\.h\)".*/\1/p' | head -n 1)
    [[ -f $header ]] || return 0
    version=$(awk '$1 == "#define" && $2 == "CUDART_VERSION" {print $3}' "$header")
    [[ -n $version && $(release_of "$version") != "$release" ]] || return 0
    fault "Two toolkits are mixed: nvcc is CUDA $release, but the runtime's headers are CUDA \
$(release_of "$version")."
    said "$header: #define CUDART_VERSION $version"
    fix_mixed_toolkits "$header"
    return 1
}

explain_refused_compiler() {
    local accepted newest
    fault "CUDA $release refuses the host compiler, $host_compiler."
    said "$(grep -m 1 -o 'unsupported .*' <<<"$1" | sed 's/ *The nvcc flag.*//')"
    why "nvcc hands host code to a C++ compiler, and supports only the versions that it knows. \
-allow-unsupported-compiler hides the message and not the problem."
    newest=$(sed -n 's/.*gcc versions later than \([0-9]*\).*/\1/p' <<<"$1" | head -n 1)
    if accepted=$(installed_host_compilers "$nvcc" | first_accepted_compiler); then
        fix "CUDAHOSTCXX=$accepted ./workbook"
    elif [[ -n $newest ]]; then
        fix_by_installing "g++-$newest"
    else
        fix_by_private_toolkit
    fi
}

explain_failed_compile() {
    local variable accepted
    if grep -qE 'unsupported (GNU|clang) version' <<<"$1"; then
        explain_refused_compiler "$1"
        return
    fi
    fault "nvcc could not compile a small probe, with $host_compiler as its host compiler."
    said "$1"
    why "The fault is in the compiler, its headers or its options. Nothing was linked, so this \
says nothing about any library or the GPU."
    for variable in CUDAFLAGS NVCC_PREPEND_FLAGS NVCC_APPEND_FLAGS CPATH CPLUS_INCLUDE_PATH; do
        if [[ -n ${!variable-} ]] && (unset "$variable" && compile_probe "$host_compiler") \
            &>/dev/null; then
            fix "unset $variable"
            return
        fi
    done
    if accepted=$(installed_host_compilers "$nvcc" | first_accepted_compiler); then
        fix "CUDAHOSTCXX=$accepted ./workbook"
    else
        fix_by_another_nvcc
    fi
}

check_host_compiler() {
    local words accepted
    host_compiler=$(host_compiler_candidates "$nvcc" | head -n 1)
    if [[ -z $host_compiler ]]; then
        fault "nvcc has no host compiler: ${CUDAHOSTCXX:-g++} does not exist."
        if accepted=$(installed_host_compilers "$nvcc" | first_accepted_compiler); then
            fix "CUDAHOSTCXX=$accepted ./workbook"
        else
            fix_by_installing g++
        fi
        return 1
    fi
    check_headers_match || return 1
    if words=$(compile_probe "$host_compiler" 2>&1); then
        check_ccbin_given_once "$words"
    elif accepted=$(host_compiler_candidates "$nvcc" | tail -n +2 | first_accepted_compiler); then
        note "CUDA $release cannot use $host_compiler, so the workbook passes it another. By hand, \
use: nvcc -ccbin $accepted"
        said "$(grep -m 1 -i 'error' <<<"$words")"
        host_compiler=$accepted
    else
        check_ccbin_given_once "$words"
        explain_failed_compile "$words"
        return 1
    fi
    ok "It compiles, with $host_compiler as its host compiler."
}

# link_probe OUTPUT OPTION...: prints the linker's words, and the files that it read.
link_probe() {
    run_nvcc "$nvcc" "$host_compiler" "$scratch/probe.o" -Xlinker --trace -o "$scratch/$1" \
        "${@:2}" 2>&1
}

# Fails if the probe's output, $1, shows another release of the runtime than nvcc's.
runtime_matches() {
    local version
    version=$(probe_value runtime "$1")
    ((${version:-0} == 0)) || [[ $(release_of "$version") == "$release" ]]
}

explain_failed_link() {
    local library
    library=$(grep -m 1 -oE "/[^']*libcuda(rt_static|devrt)\.a" <<<"$1") || library=/no/library
    if grep -qE 'cannot find -lcuda(rt|devrt)' <<<"$1"; then
        fault "This toolkit is incomplete: it has no CUDA runtime library to link."
    elif [[ $1 == *"newer than toolkit"* || -n $(settings_that_lead_to "$library") ]]; then
        fault "Two toolkits are mixed: nvcc is CUDA $release, and cannot link the runtime in \
$(dirname "$library")."
    else
        fault "The probe compiled but did not link."
    fi
    said "$(grep -vE '^(/|\()[^:]*$' <<<"$1")"
    fix_mixed_toolkits "$library"
}

check_link_and_run() {
    local words library
    if ! words=$(link_probe probe); then
        explain_failed_link "$words"
        return 1
    fi
    if ! probe_output=$(timeout 60 "$scratch/probe" 2>&1); then
        fault "The probe was built, but crashed, hung or could not start."
        said "$probe_output"
        fix "If $(dirname "$scratch") forbids running programs: export TMPDIR=\$HOME" \
            "To leave out a GPU whose driver hangs: export CUDA_VISIBLE_DEVICES="
        return 1
    fi
    if ! runtime_matches "$probe_output"; then
        library=$(grep -m 1 -o '/.*libcudart_static\.a' <<<"$words")
        fault "Two toolkits are mixed: nvcc is CUDA $release, but the runtime that it links is CUDA \
$(release_of "$(probe_value runtime "$probe_output")")."
        said "$library"
        fix_mixed_toolkits "$library"
        return 1
    fi
    ok "The probe links and runs."
}

# Leaves `nvcc`, `release`, `host_compiler` and `probe_output` for the later checks.
check_toolchain() {
    check_nvcc && check_host_compiler && check_link_and_run
}

# Grading links the static runtime. Programs linked by hand with -lcudart need the shared one.
check_shared_runtime() {
    local words output library
    ! has_wheels "$(toolkit_folder)/../.." || return 0 # no loader knows where these are
    if ! words=$(link_probe shared --cudart shared); then
        note "This toolkit has no shared libcudart.so; link with -lcudart_static."
        return
    fi
    library=$(grep -m 1 -o '/[^ ]*libcudart\.so' <<<"$words")
    if ! output=$(timeout 60 "$scratch/shared" 2>&1); then
        warning "libcudart is not found at run time, so a program linked with -lcudart will not start."
        said "${output#"$scratch/"}"
        why "The linker is told where the toolkit is, but the loader is not. Grading links the \
static runtime, and is not affected."
    elif ! runtime_matches "$output"; then
        warning "Two toolkits are mixed: nvcc is CUDA $release, but programs load the libcudart of \
CUDA $(release_of "$(probe_value runtime "$output")")."
        said "$(ldd "$scratch/shared" | grep -o 'libcudart.*=> [^ ]*')"
    else
        ok "libcudart is found at run time."
        return
    fi
    fix "export LD_LIBRARY_PATH=$(realpath -sm "$(dirname "$library")"):\$LD_LIBRARY_PATH"
}

check_debugger() {
    local tool=$1 path words package=$1
    [[ $tool == cuda-gdb ]] || package=cuda-sanitizer
    path=$(printf '%s\n' "$(dirname "$nvcc")/$tool" "$tool" | existing_programs | head -n 1)
    if [[ -n $path ]] && words=$(timeout 20 "$path" --version 2>&1 </dev/null); then
        ok "$tool starts."
        return
    fi
    if [[ -z $path ]]; then
        note "$tool is not installed. It needs a GPU, and grading does not use it."
    else
        warning "$tool is installed but cannot start. Grading does not use it."
        said "$words"
        if [[ $words =~ lib(ncursesw?|tinfo)\.so\.([0-9]+) ]]; then
            why "It was built against a library that this system does not have."
            fix_by_installing "lib${BASH_REMATCH[1]}${BASH_REMATCH[2]}"
            return
        fi
    fi
    if [[ -d $(toolkit_folder)/conda-meta ]]; then
        fix "$(basename "$(conda_program || echo conda)") install -p $(toolkit_folder) \
-c conda-forge ${package/sanitizer/sanitizer-api}"
    elif [[ -n $path ]] || ! has_wheels "$(toolkit_folder)/../.."; then
        fix "sudo apt-get install ${path:+--reinstall }$package-${release/./-}   # NVIDIA's repository"
    fi
}
