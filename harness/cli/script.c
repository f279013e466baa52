// Runs one of the workbook's own shell scripts for a command.
#include "cli/script.h"

#include "cli/command.h"

#include <sys/wait.h>

int script_run(const Workspace *workspace, const char *script, const char *const *arguments)
{
    g_autofree char *path = g_build_filename(workspace->share, script, NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "bash", path, NULL);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) argv = g_strv_builder_end(builder);

    g_autoptr(GError) error = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, &status,
                      &error))
        return command_fail(EXIT_NO_VERDICT, "cannot run %s: %s", path, error->message);
    return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_NO_VERDICT;
}
