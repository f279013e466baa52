#!/usr/bin/env bash
# A library or tool that is too old is named as such, and the code uses nothing newer than is asked.
# shellcheck source=tests/setup/machine.sh
source "$(dirname "${BASH_SOURCE[0]}")/machine.sh"

# have_version MODULE VERSION: the real pkg-config then finds that.
have_version() {
    mkdir -p modules
    printf 'Name: %s\nDescription: imitated\nVersion: %s\n' "$1" "$2" >"modules/$1.pc"
    export PKG_CONFIG_PATH=$scratch/modules${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
}

test_doctor_names_each_old_library() {
    have_version gio-2.0 2.68.4
    have_version jansson 2.9
    have_version cmocka 1.0.1
    have_version libarchive 3.3.3
    have_version libdw 0.170
    have_version GraphicsMagick 1.3.28
    exits 1 "$source_folder/common/setup/doctor"
    says "glib is 2.68.4, and the workbook needs 2.70 or later" "jansson is 2.9," \
        "cmocka is 1.0.1," "libarchive is 3.3.3," "elfutils is 0.170," "graphicsmagick is 1.3.28,"
    never_says "apt-get install lib"
}

test_cmake_refuses_an_old_glib() {
    have_version gio-2.0 2.68.4
    exits 1 cmake -S "$source_folder" -B build
    says "glib is 2.68.4, and the workbook needs 2.70 or later"
}

test_old_bubblewrap_is_a_warning() {
    mock bwrap 'echo bubblewrap 0.4.1'
    exits 0 "$source_folder/common/setup/doctor"
    says "warning bubblewrap is 0.4.1, and the workbook needs 0.5 or later"
    mock bwrap 'echo bubblewrap 0.10.0'
    exits 0 "$source_folder/common/setup/doctor"
    never_says bubblewrap
}

# With the command that compiles the harness itself.
test_build_refuses_a_newer_glib_function() {
    need jq
    pkg-config --atleast-version=2.72 glib-2.0 || skip "this GLib has nothing newer"
    local command
    command=$(jq -r 'first(.[] | select(.file | endswith("harness/cli/main.c"))).command' \
        "$build/compile_commands.json")
    printf '#include <glib.h>\nint main(void) { g_aligned_free(NULL); }\n' >newer.c
    exits 1 bash -c "${command%% -o *} -Werror -fsyntax-only newer.c"
    says "Not available before 2.72"
}

plain_machine
"test_$test_name"
