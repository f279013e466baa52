// What a path in a course is.
#pragma once

#include "update/snapshot.h"

// "chapters/NAME" for a path under that folder, or else NULL. The caller frees it.
char *path_chapter(const char *path);

// The set of those, for all of a snapshot's paths.
GHashTable *snapshot_chapters(Snapshot *snapshot);

// Where a student file's stub would be, or NULL outside a chapter. The caller frees it.
char *path_stub(const char *path);

// A file that the student is asked to write.
bool path_is_exercise(const char *path, Snapshot *course);

// A file that is only read by people, so that any version of it leaves the workbook working.
bool path_is_prose(const char *path);

// A file that the build would pick up if it were left behind. `chapters` are the course's.
bool path_is_machinery(const char *path, GHashTable *chapters);

// False for what no course may write: outside the folder, or among git's or the student's records.
bool path_is_the_courses(const char *path);

bool folder_has(const char *folder, const char *name);

// Whether it has a grader of its own, as a clone or a handout does.
bool folder_is_checkout(const char *folder);
