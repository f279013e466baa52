// What a file's name and place say of it, however an editor, a browser or an LMS has changed them.
#pragma once

#include <glib.h>
#include <stdbool.h>

// The last part of `path`, undecorated: "Vector-Double (1).CU.txt" is vector_double.cu. The caller
// frees it.
char *plain_name(const char *path);

typedef enum {
    NAME_CUDA,
    NAME_CODE, // C or C++, which may be CUDA under another ending
    NAME_HEADER,
    NAME_BARE,      // no ending: text, or a program
    NAME_FURNITURE, // comes with a project or a build, and is nobody's answer
    NAME_OTHER,     // a document, a notebook, a picture: it might hold an answer
} NameKind;

// `name` is a plain one.
NameKind name_kind(const char *name);

// True for what a computer or a build made, and no student wrote: __MACOSX, .git and the like.
bool path_is_litter(const char *path);
bool path_is_build_product(const char *path);

// True in the folders that a whole checkout brings, and that hold nothing of the student's.
bool path_is_the_workbooks(const char *path);
