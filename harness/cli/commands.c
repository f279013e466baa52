// The list of subcommands.
#include "cli/command.h"

// For students.
extern const Command grade_command;

// For instructors.

// For the machine and the book.

const Command *const commands[] = {
    // For students.
    &grade_command,

    // For instructors.

    // For the machine and the book.

    NULL,
};
