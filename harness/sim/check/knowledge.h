// A vector clock with very many entries: a map from keys to times that is never changed in place.
//
// A lock or a scan passes what is known from each thread to the next. Copying a plain vector at
// each step would take quadratic time; these maps share all that they have in common.
#pragma once

#include <stdint.h>

// NULL is the empty map. Each variable that points to one holds a reference.
typedef struct Knowledge Knowledge;

// The time for this key, or 0.
uint64_t knowledge_time(const Knowledge *knowledge, uint64_t key);

// These point `*knowledge` at a new map. The first two keep the later time for each key.
void knowledge_add(Knowledge **knowledge, uint64_t key, uint64_t time);
void knowledge_join(Knowledge **knowledge, Knowledge *other);
void knowledge_set(Knowledge **knowledge, Knowledge *other);
