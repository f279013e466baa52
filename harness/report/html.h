// A result as one self-contained web page.
#pragma once

#include "report/html_parts.h"

// The caller frees the page.
char *result_to_html(const Result *result);

// For pages that hold more than one result. `title` is plain text.
void html_begin_page(GString *page, const char *title);
void html_append_result(GString *page, const Result *result);
void html_end_page(GString *page);
