// Why each kind of finding matters, and the question that leads to its fix.
#pragma once

#include "report/result.h"

// Fills `why` and `next`, where they are NULL, by the finding's kind and pattern.
void finding_add_advice(Finding *finding);

// Adds the patterns that the grader itself gives to findings.
void advice_list_patterns(GStrvBuilder *patterns);

// Makes `compile-error` findings, the first error first, from what nvcc, ptxas, nvlink or the
// linker printed. Sites name those of `sources` (of Source) that the tools blamed. Appends at least
// one.
void findings_from_build_output(const char *output, const GPtrArray *sources, GPtrArray *findings);
