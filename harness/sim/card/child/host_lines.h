// The user's source lines behind addresses in the child's executable.
#pragma once

#include "sim/findings.h"
#include "sim/standin/protocol.h"

typedef struct HostLines HostLines;

// Copies its arguments. The program, which may be NULL, is first read at the first look-up.
HostLines *host_lines_create(const char *program, const char *const *library_folders);
void host_lines_destroy(HostLines *lines);
const char *host_lines_folder(const HostLines *lines); // the program's

// The innermost caller that is in the user's code; {NULL, 0} if there is none.
SimLocation host_lines_find(HostLines *lines, const LinkTrace *callers);

// For a line that reads `cudaMalloc(&d_out, ...)`, the interned name "d_out"; otherwise NULL.
const char *host_lines_allocated_name(HostLines *lines, SimLocation where);
