// Each definition tells the card its name, and whether it is a library's that would compute.
#include "build/missing.h"

#include "sim/card.h"

#include <glib.h>

#define LIBRARIES "cublas|cufft|curand|cusparse|cusolver|cudnn|npp[is]?"

char *missing_definitions(const char *linker_output)
{
    g_autoptr(GRegex) undefined = g_regex_new("undefined reference to [`'](_*(?:(" LIBRARIES
                                              ")|cuda|cu|nvtx|nvrtc|nccl)[A-Z]\\w*)'",
                                              G_REGEX_RAW, 0, NULL);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) text = g_string_new("int " SIM_MISSING_FUNCTION "(const char *, int);\n");
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(undefined, linker_output, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        char *name = g_match_info_fetch(match, 1);
        if (g_hash_table_add(names, name))
            g_string_append_printf(
                text, "int %s(void) { return " SIM_MISSING_FUNCTION "(\"%s\", %d); }\n", name, name,
                g_match_info_get_match_count(match) > 2);
    }
    return g_hash_table_size(names) > 0 ? g_strdup(text->str) : NULL;
}
