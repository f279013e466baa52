// Compiles and links CUDA sources into a program, for the simulator or for a real GPU.
#pragma once

#include "build/spec.h"

// Returns NULL with `findings` added to if the sources are at fault, and with `error` set if not.
Build *build_create(const BuildSpec *spec, GPtrArray *findings, GError **error);
void build_destroy(Build *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Build, build_destroy)
