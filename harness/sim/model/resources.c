// Reads a kernel's part of what `ptxas -v` prints:
//
//     ptxas info    : Compiling entry function '_Z5scalePf' for 'sm_90a'
//     ptxas info    : Function properties for _Z5scalePf
//         16 bytes stack frame, 8 bytes spill stores, 4 bytes spill loads
//     ptxas info    : Used 32 registers, used 0 barriers, 48 bytes cumulative stack size
#include "sim/model/resources.h"

#include <glib.h>
#include <string.h>

#define ENTRY "Compiling entry function '"

// The number that stands before the first `words`, or 0.
static uint32_t number_before(const char *text, const char *words)
{
    const char *start = strstr(text, words);
    if (start == NULL)
        return 0;
    while (start > text && g_ascii_isdigit(start[-1]))
        start--;
    return (uint32_t)g_ascii_strtoull(start, NULL, 10);
}

SimResources resources_find(const char *report, const char *symbol)
{
    g_autofree char *heading = g_strconcat(ENTRY, symbol, "'", NULL);
    const char *start = strstr(report, heading);
    const char *used = start != NULL ? strstr(start, ": Used ") : NULL;
    if (used == NULL)
        return (SimResources){0};
    g_autofree char *part = g_strndup(start, (size_t)(strchrnul(used, '\n') - start));
    return (SimResources){
        .registers = number_before(part, " registers"),
        .stack_bytes = number_before(part, " bytes stack frame"),
        .spill_store_bytes = number_before(part, " bytes spill stores"),
        .spill_load_bytes = number_before(part, " bytes spill loads"),
    };
}

uint32_t resources_most_shared(const char *report)
{
    uint32_t most = 0;
    for (const char *used = report; (used = strstr(used, ": Used ")) != NULL; used++)
        most = MAX(most, number_before(used, " bytes smem"));
    return most;
}
