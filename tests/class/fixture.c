// Sets up and clears away the class tests' fixture.
#include "class/fixture.h"

#include "base/store.h"
#include "course/exercises.h"

#include <locale.h>
#include <string.h>

int fixture_set_up(void **state)
{
    setlocale(LC_CTYPE, "C.UTF-8"); // as the program does
    Fixture *fixture = g_new(Fixture, 1);
    fixture->workspace = workspace_open(WORKBOOK_PROGRAM, NULL);
    assert_non_null(fixture->workspace);
    fixture->exercises = exercises_load(fixture->workspace);
    fixture->scratch = scratch_create(NULL);
    fixture->paths = g_ptr_array_new_with_free_func(g_free);
    *state = fixture;
    return 0;
}

int fixture_tear_down(void **state)
{
    Fixture *fixture = *state;
    workspace_destroy(fixture->workspace);
    g_ptr_array_unref(fixture->exercises);
    scratch_destroy(fixture->scratch);
    g_ptr_array_unref(fixture->paths);
    g_free(fixture);
    return 0;
}

const char *fixture_path(Fixture *fixture, const char *name)
{
    char *path = g_build_filename(fixture->scratch->path, name, NULL);
    g_ptr_array_add(fixture->paths, path);
    return path;
}

const char *fixture_write(Fixture *fixture, const char *name, const char *text)
{
    const char *path = fixture_path(fixture, name);
    assert_true(store_bytes(path, text, -1, NULL));
    return path;
}

void assert_contains(const char *text, const char *part)
{
    if (text == NULL || strstr(text, part) == NULL)
        fail_msg("expected \"%s\" in \"%s\"", part, text != NULL ? text : "(nothing)");
}
