#!/usr/bin/env bash
# The dev container, on a host whose driver is too old for the image's CUDA.
# shellcheck source=tests/setup/machine.sh
source "$(dirname "${BASH_SOURCE[0]}")/machine.sh"

# The numbers of the runtime's errors.
insufficient_driver=35 compat_not_supported=804

# NVIDIA's runtime reads this from the image, and otherwise refuses to start it on such a host.
test_image_waives_the_drivers_version() {
    exits 0 grep -E '^ENV NVIDIA_DISABLE_REQUIRE=(1|true)$' "$source_folder/.devcontainer/Dockerfile"
}

# The container's last step of set-up is the doctor, so it must not fail.
test_doctor_sends_to_the_host() {
    local start
    plain_machine
    system_file /.dockerenv
    for start in $insufficient_driver $compat_not_supported; do
        imitate START="$start" DRIVER=11040
        exits 0 "$source_folder/common/setup/doctor"
        says "The driver is older than" "the simulator grades" "driver on the host"
        never_says reboot
    done
}

# The real runtime meets a driver of CUDA 11.4.
test_simulator_grades() {
    [[ $(built_with WORKBOOK_SIMULATOR) == ON ]] || skip "this build has no simulator"
    cc -shared -fPIC -x c -o libcuda.so.1 - <<'END'
int cuDriverGetVersion(int *version) { *version = 11040; return 0; }
int cuInit(unsigned flags) { return 0; }
END
    export LD_LIBRARY_PATH=$scratch WORKBOOK_HOME=$scratch WORKBOOK_CACHE=$build/test-cache
    exits 3 "$build/bin/workbook" grade 0 --solution textbook --backend gpu
    says cudaErrorInsufficientDriver
    exits 0 "$build/bin/workbook" grade 0 --solution textbook --json
    says '"verdict": "pass"' '"backend": "sim"'
}

"test_$test_name"
