// One chapter of a handout: its lesson and driver, and the exercises of it that are set.
#pragma once

#include "class/handout/copier.h"
#include "course/exercise.h"
#include "sim/model/cards.h"

typedef struct {
    const Workspace *workspace;
    const Copier *copier;
    const GPtrArray *all;  // every exercise, whatever the course file says
    const GPtrArray *set;  // those that the students get
    GHashTable *unedited;  // as a Handout's
    const char *root;      // the handout's folder
    GHashTable *stubs;     // gets the path of each student's file, with that of its stub
    const CardModel *card; // the course's
} Staging;

// The main exercise's files come even if it is not set, since they make the folder a chapter.
bool chapter_stage(const Staging *staging, const Exercise *main_exercise, GError **error);
