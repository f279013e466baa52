// Memory that costs nothing until it is touched.
#pragma once

#include <stdint.h>

// Returns `size` bytes that all read as `fill`, or NULL if this machine cannot map that much.
uint8_t *exec_pages_create(uint64_t size, uint8_t fill);
void exec_pages_destroy(uint8_t *pages, uint64_t size);
