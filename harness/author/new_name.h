// Works out what a new exercise is called, from as much of that as its author typed.
#pragma once

#include "course/exercises.h"

typedef struct {
    char *name;    // "30_scale", "08c_argmax"; NULL for one that need not be made
    char *id;      // "30", "08c"
    char *word;    // "scale": the name of its file
    char *chapter; // the folder's name
} NewName;

void new_name_clear(NewName *name);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NewName, new_name_clear)

// Reads "CHAPTER[/STEP]". A chapter is "30_scale", "scale", "30" or one of `exercises`; a step is
// "08c_argmax", "c_argmax", "argmax" or "8c". Refuses what is taken.
bool new_names_parse(const GPtrArray *exercises, const char *text, NewName *chapter, NewName *step,
                     GError **error);
