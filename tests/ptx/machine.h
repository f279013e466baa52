// Runs PTX text on the interpreter alone, and keeps what it announces.
#pragma once

// cmocka.h needs these first.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "sim/exec/device.h"

#include <cmocka.h>
#include <glib.h>

enum { MACHINE_WORDS = 1024 };

typedef struct {
    PtxProgram *program;
    ExecMemory *memory;
    ExecDevice *device;
    uint32_t *words; // zeros, at the address that the kernel `k` gets as its first parameter
    uint64_t budget;
    uint32_t workers; // for an unchecked launch; 0 for a checked one
    uint32_t cluster; // in blocks, or 0
    ExecOutcome outcome;
    uint32_t global_stores; // requests
    // A word and the user's line for each event: "undefined:12 fault:14 "
    GString *events;
    GString *printed;
} Machine;

// Sources under /user are the user's. The modules end with NULL.
Machine machine_create(const char *const *modules);
void machine_clear(Machine *machine);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Machine, machine_clear)

// False if there is no kernel `k`.
bool machine_launch(Machine *machine, uint32_t blocks, uint32_t threads);
