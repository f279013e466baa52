// The writes that one call made to global and host memory, in the order in which they ran.
#pragma once

#include "sim/findings.h"

#include <glib.h>

typedef enum { SIM_WRITE_STORE, SIM_WRITE_ATOMIC, SIM_WRITE_COPY, SIM_WRITE_FILL } SimWriteKind;

// Evenly spaced pieces of one size: one for each of some neighbouring threads, or one row of a copy
// or a fill.
typedef struct {
    SimWriteKind kind;
    uint32_t pieces;
    SimLocation where;
    uint64_t address; // of the first piece
    uint64_t size;
    uint64_t stride;
    union {
        struct {             // stores and atomics
            uint64_t block;  // its number, with x counting fastest
            uint32_t thread; // likewise, for the first piece
            uint32_t launch; // an index into the call's launches
            uint32_t values; // stores: where the pieces' bytes begin in the journal's
        };
        struct {              // copies and fills
            const char *call; // a literal: "cudaMemcpy"
            uint64_t source;  // of a copy from device memory; otherwise 0
        };
    };
} SimWrite;

// It is whole, or else both arrays are NULL: none is kept of a long call, or of an unchecked one.
typedef struct SimJournal {
    GArray *writes; // of SimWrite
    GByteArray *values;
} SimJournal;

static inline void sim_journal_clear(SimJournal *journal)
{
    g_clear_pointer(&journal->writes, g_array_unref);
    g_clear_pointer(&journal->values, g_byte_array_unref);
}
