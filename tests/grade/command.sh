#!/bin/bash
# `workbook grade` as a student uses it: exit codes, files as people save them, and the cache.
# Usage: command.sh WORKBOOK SOURCE_FOLDER
# shellcheck source=tests/support/testing.sh
source "$2/tests/support/testing.sh"
workbook=$1
textbook=$2/solutions/01_vector_double/textbook.cu
export WORKBOOK_HOME="$work/my home é"
mine=$WORKBOOK_HOME/chapters/01_vector_double/vector_double.cu
mkdir -p "$(dirname "$mine")"

outcome() {
    local code
    code=$(exit_code_of "$workbook" grade "$@" --backend sim --json)
    echo "$code $(field verdict) $(field score)/$(field max_score)"
}

for wrong in "grade 99" "grade 1 2" "grade 1 --seed x" "grade 1 --backend cpu" "grade 1 --frob" \
    "grade 1 --solution mine" "grade 1 --file missing.cu" "sim" "sim missing.cu" "run" "frob"; do
    read -ra words <<<"$wrong"
    expect "\`workbook $wrong\` is a wrong command line" "$(exit_code_of "$workbook" "${words[@]}")" 2
done

expect "a missing file is no verdict" "$(outcome 1)" "3 error null/85"
cp "$2/chapters/01_vector_double/grading/stub/vector_double.cu" "$mine"
expect "the stub" "$(outcome 01)" "1 todo 0/85"
cp "$textbook" "$mine"
expect "an edit is seen" "$(outcome 01_vector_double)" "0 pass 85/85"
expect_text "speed is shown as not checked" "$work/out" "it takes a real GPU"
seed=$(field seed)

# Only a kept result has the earlier seed.
for encoding in UTF-8 UTF-16LE UTF-16BE; do
    { printf '\xEF\xBB\xBF' && sed 's/$/\r/' "$textbook"; } | iconv -f UTF-8 -t $encoding >"$work/ü.cu.txt"
    expect "$encoding with a BOM and CRLF" "$(outcome 1 --file "$work/ü.cu.txt")" "0 pass 85/85"
    expect "is the same file, and is not graded again" "$(field seed)" "$seed"
done
expect "a chosen seed" "$(outcome 1 --seed 7) $(field seed)" "0 pass 85/85 7"

head -c 4000 "$workbook" >"$mine"
expect "a binary file" "$(outcome 1) $(field kind)" "1 fail 0/85 compile-error"
expect_text "is called one" "$work/out" "it is not a text file"
head -c 1048577 /dev/zero | tr '\0' ' ' >"$mine"
expect "a file past the limit" "$(outcome 1) $(field kind)" "1 fail 0/85 compile-error"

cat >"$mine" <<'END'
#include "vector_double.h"
cudaError_t vector_double(const int *, int *, size_t) { return cudaGraphicsUnregisterResource(0); }
cudaError_t vector_double_host(const int *, int *, size_t) { return vector_double(0, 0, 0); }
END
expect "what the simulator lacks" "$(outcome 1) $(field kind)" "3 error null/85 unsupported"
expect_text "is named" "$work/out" "cudaGraphicsUnregisterResource"
finish
