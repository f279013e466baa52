# shellcheck shell=bash
# The doctor's checks of the driver and the card. Having no GPU is normal, and a GPU that cannot be
# used is only a warning: the simulator grades without it.
# shellcheck disable=SC2154 # the doctor sets scratch and system; check_toolchain sets the rest

is_wsl() {
    grep -qis microsoft "$system/proc/sys/kernel/osrelease"
}

is_container() {
    [[ -e $system/.dockerenv || -e $system/run/.containerenv || -d $system/.singularity.d ]]
}

is_jetson() {
    [[ -e $system/etc/nv_tegra_release ]]
}

# 0x10de is NVIDIA, and class 0x03 a display or 3D controller.
has_nvidia_hardware() {
    local device
    for device in "$system"/sys/bus/pci/devices/*; do
        grep -qs 0x10de "$device/vendor" && grep -qs ^0x03 "$device/class" && return
    done
    [[ -e $system/proc/driver/nvidia/version ]]
}

runtime_said() {
    said "$(probe_value status "$probe_output"): $(probe_value words "$probe_output")"
}

fix_by_driver() {
    if is_wsl; then
        fix "Install NVIDIA's current driver in Windows, never inside WSL. Then, in" \
            "PowerShell: wsl --update; wsl --shutdown"
    elif is_container; then
        fix "Update NVIDIA's driver on the host, never inside the container."
    elif have ubuntu-drivers; then
        fix "sudo ubuntu-drivers install && sudo reboot"
    else
        fix "sudo apt-get install nvidia-driver && sudo reboot   # or your system's own"
    fi
}

explain_no_driver() {
    if is_container && { has_nvidia_hardware || is_wsl; }; then
        warning "This container was started without its GPU."
        runtime_said
        fix "docker run --gpus all ...   # the host needs the NVIDIA Container Toolkit" \
            "apptainer run --nv ..."
    elif is_wsl && [[ -e $system/usr/lib/wsl/lib/libcuda.so.1 ]]; then
        warning "Windows shares its NVIDIA driver with WSL, but CUDA does not reach it."
        runtime_said
        why "A Linux driver installed inside WSL hides the one in /usr/lib/wsl/lib."
        fix "export LD_LIBRARY_PATH=/usr/lib/wsl/lib:\$LD_LIBRARY_PATH"
    elif is_wsl; then
        ok "No GPU in WSL. That is fine: the simulator grades all but speed."
        why "If this PC has an NVIDIA card, WSL 2 gets it from the Windows driver."
        fix_by_driver
    elif has_nvidia_hardware; then
        warning "There is an NVIDIA card, but no driver that works."
        runtime_said
        why "The runtime's words are the same for a missing driver as for an old one."
        fix_by_driver
    else
        ok "No GPU. That is fine: the simulator grades all but speed."
        ! is_container || note "This is a container. If its host has a GPU, start it with \
\`docker run --gpus all\`."
    fi
}

explain_old_driver() {
    warning "The driver is older than the runtime: it supports CUDA $1, and the toolkit is $release."
    runtime_said
    why "The CUDA version that nvidia-smi shows is the newest that the driver can run. Meanwhile the \
simulator grades all but speed."
    fix_by_driver
    if ((${1%.*} >= oldest_cuda)); then
        why "Or keep the driver, and use a toolkit of its age."
        fix_by_private_toolkit "WORKBOOK_CUDA_VERSION=$1"
    fi
}

explain_no_card() {
    local driver
    driver=$(probe_value driver "$probe_output")
    case $(probe_value status "$probe_output") in
    cudaErrorStubLibrary)
        warning "Programs load the toolkit's stub of libcuda, which is only for linking."
        runtime_said
        fix "export LD_LIBRARY_PATH=$(tr : '\n' <<<"${LD_LIBRARY_PATH-}" | grep -v stubs | paste -sd:)"
        ;;
    cudaErrorSystemDriverMismatch)
        warning "The driver was updated, and the kernel still runs the old one."
        runtime_said
        fix "sudo reboot"
        ;;
    cudaErrorCompatNotSupportedOnDevice)
        warning "The driver is older than CUDA $release needs."
        runtime_said
        why "NVIDIA's images have a library that bridges the gap, but only for data-centre cards. \
Meanwhile the simulator grades all but speed."
        fix_by_driver
        ;;
    cudaErrorInsufficientDriver)
        if ((driver > 0)); then explain_old_driver "$(release_of "$driver")"; else explain_no_driver; fi
        ;;
    cudaErrorNoDevice)
        if [[ -v CUDA_VISIBLE_DEVICES ]]; then
            note "CUDA_VISIBLE_DEVICES='$CUDA_VISIBLE_DEVICES' hides every GPU."
            fix "unset CUDA_VISIBLE_DEVICES"
        else
            explain_no_driver
        fi
        ;;
    *)
        warning "The driver is there, but CUDA cannot start on it."
        runtime_said
        fix "sudo reboot   # if it persists, nvidia-smi shows the card's state"
        ;;
    esac
}

explain_dropped_card() {
    warning "CUDA $release has dropped this card: its architecture is $1, and the oldest that this \
nvcc builds for is $(nvcc_architectures "$nvcc" | head -n 1)."
    said "$(compile_probe "$host_compiler" "-arch=sm_$1" 2>&1)"
    if is_jetson; then
        why "A Jetson's CUDA comes with its JetPack, and those for the Nano, TX2 and Xavier stop \
before CUDA 12."
        fix "./workbook grade --backend sim"
    elif (($1 >= 50)); then
        fix_by_private_toolkit WORKBOOK_CUDA_VERSION=12.9
    else
        fix "./workbook grade --backend sim   # no CUDA 12 supports this card"
    fi
}

# Runs a kernel built as the grader builds them.
check_kernel_runs() {
    local card=$1 capability=$2 built=$architecture
    run_nvcc "$nvcc" "$host_compiler" "-arch=sm_$built" "$setup_folder/probe.cu" \
        -o "$scratch/probe" &>/dev/null
    probe_output=$(timeout 60 "$scratch/probe" 2>&1)
    CUDAARCHS='' choose_architecture "$nvcc" "$capability"
    case $(probe_value status "$probe_output") in
    cudaSuccess)
        ok "A kernel runs on the $card (architecture $capability)."
        [[ $built != "$architecture" ]] || return 0
        note "Kernels are built for $built, so they may not use all that this card has."
        ;;
    cudaErrorNoKernelImageForDevice | cudaErrorInvalidDeviceFunction)
        warning "Kernels are built for architecture $built, but the $card is $capability."
        runtime_said
        why "A card runs only code for its own architecture, or PTX for an older one. The build \
was made for another card, or while this one could not be detected."
        ;;
    cudaErrorUnsupportedPtxVersion)
        explain_old_driver "$(release_of "$(probe_value driver "$probe_output")")"
        [[ $built != "$architecture" ]] || return 0
        why "Or build for this very card, so that the driver has no PTX to compile."
        ;;
    *)
        warning "The $card is there, but a kernel does not run on it."
        runtime_said
        fix "nvidia-smi   # shows whether another program holds the card or its memory"
        return
        ;;
    esac
    fix "CUDAARCHS=$architecture ./workbook"
}

# The card's architecture, from the name of the chip, for a Jetson on which CUDA does not start.
jetson_capability() {
    case $(tr '\0' ' ' <"$system/proc/device-tree/compatible") in
    *tegra210*) echo 53 ;;
    *tegra186*) echo 62 ;;
    *tegra194*) echo 72 ;;
    *tegra234*) echo 87 ;;
    esac
} 2>/dev/null

check_gpu() {
    local card capability
    card=$(probe_value card "$probe_output")
    capability=$(card_capability "$probe_output")
    if [[ -z $capability ]] && is_jetson; then
        capability=$(jetson_capability)
        warning "Detection failed: this is a Jetson, whose GPU does not answer, so the build \
guessed. Its architecture is ${capability:-unknown}."
        runtime_said
        fix "sudo usermod -aG video \$USER   # then log in again" \
            "CUDAARCHS=${capability:-NN} ./workbook   # with JetPack's own nvcc"
    fi
    choose_architecture "$nvcc" "$capability"
    if ! nvcc_knows_architecture "$nvcc" "$architecture"; then
        fault "CUDA $release cannot build for architecture $architecture, which was asked for."
        said "$(compile_probe "$host_compiler" "-arch=sm_$architecture" 2>&1)"
        CUDAARCHS='' choose_architecture "$nvcc" "$capability"
        fix "CUDAARCHS=$architecture ./workbook"
    fi
    if [[ -n $capability ]] && ((capability < $(nvcc_architectures "$nvcc" | head -n 1))); then
        explain_dropped_card "$capability"
    elif [[ -n $card ]]; then
        check_kernel_runs "$card" "$capability"
    elif ! is_jetson; then
        explain_no_card
    fi
}
