// Chapter 3's cases: those of any transpose. Its chapter.ini holds the rules that set it apart.
#define TRANSPOSE_NAME "transpose_naive"
#include "../../../common/grading/transpose_oracle.h"

static const Trial bench[] = {{&transpose, {16384, 16384}}};

const ChapterCases chapter_cases = {TRANSPOSE_CASES, .bench = LIST_OF(bench)};
