// Runs a trusted program to its end.
#include "base/tool.h"

#include "base/workspace.h"

char *tool_run(const char *folder, const char *const *argv, GError **error)
{
    g_autofree char *output = NULL;
    g_autofree char *complaint = NULL;
    int status = 0;
    if (!g_spawn_sync(folder, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output,
                      &complaint, &status, error))
        return NULL;
    if (status == 0)
        return g_strstrip(g_steal_pointer(&output));
    g_set_error(error, WORKBOOK_ERROR, 0, "%s failed: %s", argv[0], g_strstrip(complaint));
    return NULL;
}
