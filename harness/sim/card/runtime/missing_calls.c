// Ends the run at a call of one of NVIDIA's functions that the simulator lacks.
#include "sim/card/runtime/call.h"

static cudaError_t stop_at_missing(Call *call)
{
    enum { NAME, LENGTH, IS_LIBRARYS };
    char name[128] = "";
    child_read(&call->card->child, call->arguments[NAME], name,
               MIN(call->arguments[LENGTH], sizeof name - 1));
    // The headers add a version to many names.
    g_autoptr(GRegex) version = g_regex_new("_v\\d+$", G_REGEX_RAW, 0, NULL);
    g_autofree char *written = g_regex_replace_literal(version, name, -1, 0, "", 0, NULL);
    const FindingKey key = {.kind = SIM_UNSUPPORTED,
                            .variety = call->arguments[IS_LIBRARYS] ? "library" : "function",
                            .where = call->where};
    SimFinding *finding = log_add(call->card->checks.log, key);
    if (finding) {
        finding_headline(finding, "the simulator has no `%s`", written);
        finding_site(finding, call->where, "called here");
    }
    call->card->is_stopped = true;
    return cudaErrorNotSupported;
}

const Entry missing_entries[] = {
    {LINK_MISSING_FUNCTION, stop_at_missing, ENTRY_QUERY},
    {0},
};
