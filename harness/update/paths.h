// What a path in a course is.
#pragma once

#include "update/snapshot.h"

// "chapters/NAME" for a path under that folder, or else NULL. The caller frees it.
char *path_chapter(const char *path);

// The set of those, for all of a snapshot's paths.
GHashTable *snapshot_chapters(Snapshot *snapshot);

// The stub of a file in a chapter's folder, be it the main exercise's or a step's; else NULL.
const Version *snapshot_find_stub(Snapshot *course, const char *path);

// A file that the student is asked to write.
bool path_is_students(const char *path, Snapshot *course);

// A file that is only read by people, so that any version of it leaves the workbook working.
bool path_is_prose(const char *path);

// A file that the build or the grader would pick up if it were left behind: one in harness/, or in
// the grading folder of an exercise that the course has. Any other exercise is an instructor's own.
bool path_is_machinery(const char *path, Snapshot *course);

// False for what no course may write: outside the folder, or among git's or the student's records.
bool path_is_the_courses(const char *path);

bool folder_has(const char *folder, const char *name);

// Whether it has a grader of its own, as a clone or a handout does.
bool folder_is_checkout(const char *folder);
