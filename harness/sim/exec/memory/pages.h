// Memory that costs nothing until it is touched.
#pragma once

#include "sim/exec/memory/room.h"

// Returns `size` bytes that all read as `fill`, or NULL once the room has an error.
uint8_t *exec_pages_create(Room *room, uint64_t size, uint8_t fill);
void exec_pages_destroy(uint8_t *pages, uint64_t size);

// Zeros, for dense_destroy to free.
uint8_t *exec_pages_create_dense(Room *room, uint64_t size);
