// Bytes that the host was shown, each beside the real bytes that they stand for.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Twins Twins;

Twins *twins_create(void);
void twins_destroy(Twins *twins);
void twins_add(Twins *twins, const uint8_t *shown, const uint8_t *real, size_t size);

// Replaces each run that is a copy of shown bytes by the real ones. With `spoils`, it changes the
// rest as well. Returns about how many bytes it had to look at.
uint64_t twins_translate(Twins *twins, uint8_t *bytes, size_t size, bool spoils);
