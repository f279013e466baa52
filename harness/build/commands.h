// The command lines of a build's tools, which all run in its scratch folder.
#pragma once

#include "build/recipe.h"

#define BUILD_PROGRAM_NAME "program"
#define STANDIN_NAME "libworkbook_standin.a"
#define BLAS_NAME "libworkbook_blas.a"
#define MISSING_NAME "workbook_missing.c"
#define PRELUDE_NAME "workbook_contract.h"

// nvcc names private symbols after a file's first external definition, or after a random number if
// it has none. With this one in front, both compilations of a file choose the same names.
#define ANCHOR_NAME "workbook_anchor.h"
#define ANCHOR_TEXT "__device__ int WORKBOOK_ANCHOR = 1;\n"

// What the commands leave, by the source's index. The last is a folder.
#define OBJECT_FORMAT "object%u.o"
#define UNOPTIMISED_FORMAT "unoptimised%u.ptx"
#define RULE_SUFFIX ".d" // after the name of an object or of PTX: the files that went into it
#define KEPT_FORMAT "kept%u"
#define DEVICE_LINK_NAME "object_linked.o"

// Free each with g_strfreev.
char **command_for_object(const Recipe *recipe, guint index);
char **command_for_unoptimised_ptx(const Recipe *recipe, guint index);
char **command_for_device_link(const Recipe *recipe);
char **command_for_link(const Recipe *recipe, const GPtrArray *modules);
