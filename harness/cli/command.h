// What every subcommand of `workbook` has in common.
#pragma once

#include "course/course.h"

enum { EXIT_UNFINISHED = 1, EXIT_USAGE = 2, EXIT_NO_VERDICT = 3 };

typedef struct {
    const Workspace *workspace;
    const GPtrArray *exercises; // of Exercise
    Policy policy;              // the course's, where there is a course file
    const Course *course;
    const char *course_path; // what --course named, or NULL
} Context;

typedef struct {
    const char *name;
    const char *arguments; // for the usage line: "[EXERCISE]"
    const char *summary;   // one line; NULL hides a command that only the workbook itself runs
    // argv[0] is the command's name. Returns the exit code.
    int (*run)(const Context *context, int argc, char **argv);
} Command;

// Every command, in the order of `workbook --help`; NULL ends the list. Each is defined in a
// command_NAME.c, and listed in commands.c.
extern const Command *const commands[];

// Parses the options in `entries` (may be NULL) and handles --help. Returns the other arguments,
// to be freed with g_strfreev. Returns NULL, having said why, if an option is wrong or there are
// fewer than `least` or more than `most` other arguments: the command then returns EXIT_USAGE.
char **command_parse(const Command *command, const GOptionEntry *entries, int argc, char **argv,
                     unsigned least, unsigned most);

// Prints "workbook: " and the message to stderr, and returns `exit_code`.
int command_fail(int exit_code, const char *format, ...) G_GNUC_PRINTF(2, 3);

// The exercise that `text` names or, for NULL, the first unfinished one (the last, when all pass).
// Returns NULL, having listed the exercises, if there is no such exercise.
const Exercise *command_exercise(const Context *context, const char *text);
