// The list of subcommands.
#include "cli/command.h"

// For students.
extern const Command grade_command;

// For instructors.

// For the machine and the book.
extern const Command doctor_command;
extern const Command book_command;
extern const Command init_command;
extern const Command selftest_command;

const Command *const commands[] = {
    // For students.
    &grade_command,

    // For instructors.

    // For the machine and the book.
    &doctor_command,
    &book_command,
    &init_command,
    &selftest_command,

    NULL,
};
