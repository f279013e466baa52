// The course as the student last had it, where git's history does not tell.
#pragma once

#include "class/handout/handout.h"
#include "update/snapshot.h"

// A set of the versions of files that a course is known to have released.
GHashTable *released_create(void);
void released_add(GHashTable *released, const char *path, const char *id);
void released_add_manifest(GHashTable *released, const Version *manifest); // which may be NULL

// Marks as doubted each file that was not released as it is. If the newer course has no such file
// either, it is taken for the student's own and left out, unless the build would pick it up.
void baseline_doubt(Snapshot *base, Snapshot *newer, GHashTable *released);

// For a folder with no receipt: the handout's manifest or, failing that, the files as they are.
Snapshot *baseline_guess(const char *home, Snapshot *newer, GHashTable *released, GError **error);

// What a folder was given, and from where: .workbook/course.json.
typedef struct {
    char *source;    // the address that the student gave, or NULL
    Snapshot *files; // their ids alone; NULL in a clone
} Receipt;

void receipt_clear(Receipt *receipt);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Receipt, receipt_clear)

// One that is missing or damaged is empty. That costs some needless copies, and no work.
Receipt receipt_load(const char *home);
Receipt receipt_load_file(const char *path);
bool receipt_save(const char *home, const char *source, Snapshot *files, GError **error);
