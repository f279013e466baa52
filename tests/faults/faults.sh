# shellcheck shell=bash
# What the scripts here share: a fresh workbook of stubs, and chapter 1 with chosen host code.
# A suite is run as `SUITE.sh TEST BUILD_FOLDER`.
# shellcheck source=tests/loop/student.sh
source "$(dirname "${BASH_SOURCE[0]}")/../loop/student.sh" "$2/bin/workbook"
chapter=chapters/01_vector_double
mine=$chapter/vector_double.cu
textbook=$root/solutions/01_vector_double/textbook.cu
cp "$root/$chapter/vector_double.h" $chapter

# solve_with CODE: the textbook's solution, whose first call begins by running CODE.
solve_with() {
    {
        printf '#include <%s.h>\n' signal stdio stdlib string time unistd
        printf '#include <cuda_runtime_api.h>\n#include <vector>\n'
        printf 'static cudaError_t first_call()\n{\n%s\nreturn cudaSuccess;\n}\n' "$1"
        sed '/^cudaError_t vector_double(/{n; a\
    static const cudaError_t first = first_call();\
    if (first != cudaSuccess) return first;
}' "$textbook"
    } >$mine
}

# limit KEY=VALUE...: writes them as the course's limits.
limit() {
    printf '%s\n' '[course]' 'format = 1' '[limits]' "$@" >"$work/course.ini"
    course=(--course "$work/course.ini")
}
course=()

# The verdict and the findings' kinds, from the report in $work/out.
verdict() {
    jq -r '[.verdict] + ([.findings[].kind] | unique) | join(" ")' "$work/out"
}

# graded [COMMAND...]: grades chapter 1, under COMMAND if there is one, and prints the verdict.
# shellcheck disable=SC2120 # most callers give no command
graded() {
    "$@" "$program" grade 1 --json "${course[@]}" 2>"$work/err" | cat >"$work/out" || true
    verdict
}
