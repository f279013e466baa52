#!/usr/bin/env bash
# From a package or a clone to a first verdict, in a folder with a space and an accent in its name.
# shellcheck source=tests/setup/machine.sh
source "$(dirname "${BASH_SOURCE[0]}")/machine.sh"

home="$scratch/Zoë's café work"
chapter=01_vector_double
export WORKBOOK_CACHE=$build/test-cache
mine=$home/chapters/$chapter/vector_double.cu

# start_and_grade PROGRAM
start_and_grade() {
    exits 0 "$1" init "$home"
    cmp "$mine" "$source_folder/chapters/$chapter/grading/stub/vector_double.cu"
    [[ -z $(find "$home" -name 'textbook*' -o -name grading) ]] || fail "it has the grader's files"
    cp "$source_folder/solutions/$chapter/textbook.cu" "$mine"
    exits 0 "$1" init "$home"
    says "nothing was changed"
    exits 0 "$home/workbook" grade 1 --json
    says '"verdict": "pass"'
}

test_installs_and_grades() {
    exits 0 cmake --install "$build" --prefix installed
    mv installed "moved à côté"
    local program="$scratch/moved à côté/bin/workbook"
    ! grep -F "$source_folder/" "moved à côté/lib/workbook/workbook.ini" || fail "it needs the checkout"
    [[ -x "moved à côté/lib/workbook/gpu_probe" ]] || fail "it could never find a GPU"
    start_and_grade "$program"
    # The program finds the workbook from any folder in it.
    cd "$home/chapters/$chapter"
    exits 0 "$program" grade 1
    exits 0 cmake -S . -B build
    exits 0 cmake --build build
}

test_init_refuses() {
    touch taken
    exits 3 "$build/bin/workbook" init taken
    says "cannot make" taken
    exits 2 "$build/bin/workbook" init "$source_folder/common/mine"
    exits 2 "$build/bin/workbook" init
}

test_tarball() {
    exits 0 cpack --config "$build/CPackConfig.cmake" -G TGZ -B .
    mkdir unpacked && tar -xf cuda-workbook-*.tar.gz -C unpacked --strip-components=1
    exits 0 unpacked/bin/workbook init "$home"
    exits 1 "$home/workbook" grade 1 --json
    says '"verdict": "todo"'
}

test_deb() {
    need dpkg-shlibdeps
    need file
    [[ $(pkg-config --variable=prefix jansson) == /usr ]] || skip "the libraries are not the system's"
    exits 0 cpack --config "$build/CPackConfig.cmake" -G DEB -B .
    exits 0 dpkg-deb --field cuda-workbook_*.deb Depends
    says libjansson libglib g++
    dpkg-deb --extract cuda-workbook_*.deb root
    exits 0 root/usr/bin/workbook init "$home"
    exits 0 "$home/workbook" list
    says "$chapter" "not started" "0 of "
}

# Runs the Colab notebook's shell cell too, since it also starts from a clone.
test_clone() {
    need git
    need jq
    local git=(git --git-dir="$scratch/origin.git" --work-tree="$source_folder")
    git init -q --bare origin.git
    "${git[@]}" -C "$source_folder" add workbook CMakeLists.txt .gitattributes chapters common docs \
        harness solutions
    "${git[@]}" -c user.name="Student One" -c user.email=one@example.com commit -qm Snapshot
    export REPOSITORY=file://$scratch/origin.git CHECKOUT="$scratch/cloné here"
    exits 0 env WORKBOOK_HOME="$scratch/My Drive" bash -c "$(jq -r '.cells[].source |
        select(.[0] == "%%bash\n") | .[1:] | add' "$source_folder/docs/colab.ipynb")"
    says "Your workbook is ready" "Grading works"
    start_and_grade "$CHECKOUT/workbook"
}

"test_$test_name"
