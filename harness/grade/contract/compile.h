// Compiles an exercise's own C when it is first needed, so that a new exercise takes no build.
#pragma once

#include "base/scratch.h"
#include "course/exercise.h"

typedef enum {
    PRODUCT_MODULE, // for the grader to load
    PRODUCT_OBJECT, // to be linked with a student's code
} Product;

// Compiles the file at `path` (may be NULL) followed by `text`. Returns the path of the product, in
// `scratch`, which the caller frees. An error names the file and the line.
char *contract_compile(const Workspace *workspace, const Exercise *exercise, const char *path,
                       const char *text, Product product, const Scratch *scratch, GError **error);
