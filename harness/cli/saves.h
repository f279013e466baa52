// Notices when the student saves a file.
#pragma once

#include "course/exercise.h"

typedef struct Saves Saves;

// `workspace` and `exercises` (of Exercise) must outlive it.
Saves *saves_create(const Workspace *workspace, const GPtrArray *exercises);
void saves_destroy(Saves *saves);

// Looks at the files once; call it every SAVES_PERIOD_MS. Returns an exercise that was saved, and
// whose files have not changed since the look before, or NULL. `favourite` wins over others that
// were saved at the same time.
enum { SAVES_PERIOD_MS = 100 };
const Exercise *saves_poll(Saves *saves, const Exercise *favourite);
