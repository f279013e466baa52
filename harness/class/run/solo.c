// A class of one, in a temporary folder.
#include "class/run/solo.h"

#include "class/jobs/pool.h"
#include "class/run/grading.h"
#include "class/run/opening.h"

#include <stdio.h>

bool solo_grade(Solo *solo, ClassOptions options, Isolation fallback, GError **error)
{
    solo->scratch = scratch_create(error);
    if (solo->scratch == NULL)
        return false;
    options.out = solo->scratch->path;
    options.sole_id = "student";
    solo->classroom = classroom_open(&options, error);
    if (solo->classroom == NULL)
        return false;
    g_autoptr(GError) failure = NULL;
    if (!classroom_grade(solo->classroom, &failure)) {
        if (failure->code != POOL_NO_SANDBOX) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return false;
        }
        fprintf(stderr, "workbook: going on without bubblewrap, for %s\n", failure->message);
        solo->classroom->rules.isolation = fallback;
        if (!classroom_grade(solo->classroom, error))
            return false;
    }
    solo->outcomes = outcomes_load(solo->classroom, solo->classroom->roster->pdata[0]);
    return true;
}

void solo_clear(Solo *solo)
{
    g_clear_pointer(&solo->outcomes, g_array_unref);
    classroom_destroy(solo->classroom);
    scratch_destroy(solo->scratch);
}
