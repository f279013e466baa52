// Stands in for NVIDIA's functions that the simulator lacks, so that only a call of one stops a
// program.
#pragma once

// C that defines those which the linker's output names; NULL if it names none. The caller frees it.
char *missing_definitions(const char *linker_output);
