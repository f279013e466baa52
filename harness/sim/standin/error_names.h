// The runtime's names for its errors. Both the stand-in and the card are built with this.
#pragma once

#include <driver_types.h>

typedef struct {
    cudaError_t error;
    const char *name;
    const char *description;
} ErrorText;

// Never NULL. Knows the errors that the simulator gives, and those that programs commonly return.
const ErrorText *workbook_error_text(cudaError_t error);
