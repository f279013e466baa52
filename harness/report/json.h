// A result as JSON, and back.
#pragma once

#include "report/result.h"

#include <jansson.h>

enum { REPORT_FORMAT = 1 };

json_t *result_to_json(const Result *result);

// Returns NULL if `json` is no result of a known format.
Result *result_from_json(const json_t *json);

// As files and `--json` have it, with a last line end. The caller frees it.
char *json_to_text(const json_t *json);

// Writes by renaming, so that a reader never sees half a file.
bool json_save(const json_t *json, const char *path, GError **error);
bool result_save(const Result *result, const char *path, GError **error);
Result *result_load(const char *path, GError **error);
