#!/bin/bash
# Every chapter configures and builds with nothing beside it but common/.
#
# The chapters take turns in one folder with one build tree, so that CMake identifies the compilers
# and builds common/ only once.
# shellcheck source=tests/chapters/chapters.sh
source "$(dirname "$0")/chapters.sh"

cmake=${CMAKE:-cmake}
project=$scratch/chapters/current
mkdir "$scratch/chapters"
cp -r "$root/common" "$scratch"

for chapter in "$root"/chapters/[0-9]*; do
    rm -rf "$project"
    mkdir "$project"
    find "$chapter" -maxdepth 1 -type f -exec cp {} "$project" ';'
    start_afresh "$chapter" "$project"

    quietly "$cmake" -S "$project" -B "$scratch/build" -DWORKBOOK_WERROR=ON
    grep -q 'GPU architecture: [0-9a-z]' "$scratch/log" || fail "$chapter printed no architecture"
    quietly "$cmake" --build "$scratch/build"
    [[ -x $scratch/build/${chapter##*/[0-9][0-9]_} ]] || fail "$chapter built no program"
done

quietly "$cmake" -S "$project" -B "$scratch/build" -DCMAKE_CUDA_ARCHITECTURES=80
grep -q 'GPU architecture: 80' "$scratch/log" || fail "the architecture could not be overridden"
