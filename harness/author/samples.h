// An exercise's sample submissions, from solutions/NAME/samples.txt: each is an edit of some
// program, with a label that says how it must be graded. docs/writing-a-chapter.md has the format.
#pragma once

#include "author/quote.h"
#include "course/exercise.h"
#include "course/policy.h"

typedef struct {
    bool is_given;
    Verdict verdict;
    FindingKind kind; // FINDING_KINDS if it names no finding
    char *rule;       // the technique rule, or else the pattern; may be NULL
    Span line;        // what it quotes; empty if nothing
    GPtrArray *says;  // of char: phrases that the report's leading finding must have
} Label;

typedef struct {
    char *name;
    char *place;     // "FILE:LINE" of its heading
    char **texts;    // one for each of the exercise's files; NULL if the sample has a fault
    Backend backend; // the only one on which the label holds, or BACKEND_AUTO
    char *mistake;   // some words of the lesson's usual mistake that it shows; may be NULL
    Label label;
} Sample;

// Of Sample, and empty if there is no samples.txt. What is wrong in it is added to `remarks`.
GPtrArray *samples_load(const Exercise *exercise, GString *remarks);

// NULL if there is none of that name.
const Sample *samples_find(const GPtrArray *samples, const char *name);
