// A result as text for a terminal.
#pragma once

#include "report/writer.h"

// The caller frees what these return.
char *result_to_text(const Result *result, TextStyle style);
char *finding_to_text(const Result *result, const Finding *finding, TextStyle style);
