// The headers of a student's own: those that their files include, and the course did not release
// as they are. They count as part of the work wherever the exercise's files do.
//
// A header is known by its file name alone, because an LMS keeps no folders.
#pragma once

#include "course/exercise.h"
#include "report/result.h"

enum { MAX_OWN_HEADERS = 64 };

// Returns the file that `includer` means by `include` ("util/warp.cuh"), from source_create, or
// NULL if there is none. It sets `error` only for one that is there and cannot be read.
typedef Source *HeaderFinder(const Source *includer, const char *include, void *context,
                             GError **error);

// Appends the own headers that `sources` (of Source) reach, each once and with `is_header` set.
// Fails if two different files have one name, or if there are too many.
bool includes_gather(const Workspace *workspace, GPtrArray *sources, HeaderFinder *find,
                     void *context, GError **error);

// The same on this disk. It looks beside the file that includes, then in the student's folder for
// the exercise, then in their common/. Every path that it tries is added to `tried`, if not NULL.
bool includes_gather_on_disk(const Workspace *workspace, const Exercise *exercise,
                             GPtrArray *sources, GPtrArray *tried, GError **error);

// The student's files and own headers (of Source) as they are now: as many as could be read before
// an error. Every path whose change could alter them is added to `tried`, if it is not NULL.
GPtrArray *includes_read_work(const Workspace *workspace, const Exercise *exercise,
                              GPtrArray *tried, GError **error);

// `text` with no folders in the includes of the files in the set `names`, which are to lie beside
// it. Lines keep their numbers. The caller frees it.
char *includes_flatten(const Workspace *workspace, const char *text, GHashTable *names);

// Adds the file name in each of the text's includes to a set that frees its keys.
void includes_add_names(const char *text, GHashTable *names);
