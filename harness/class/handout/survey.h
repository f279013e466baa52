// Finds what a release would write in a handout's folder, before it writes anything.
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

typedef struct {
    const char *folder;
    GHashTable *stubs; // as handout_stage returns them
    json_t *manifest;  // the last release's
    json_t *files;     // the paths that this one writes: true for those that a later one may change
} Release;

// Fills in `files` from the folder `staged`. Fails if anyone's work would be replaced or removed.
bool survey_release(Release *release, const char *staged, GError **error);

// What the last release wrote and this one does not. The paths belong to the manifest.
GPtrArray *survey_stale_files(const Release *release);
