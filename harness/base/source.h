// Reads a file however its editor saved it.
#pragma once

#include <glib.h>

// As UTF-8 with no BOM and with LF line ends, whether it was saved as UTF-8, UTF-16 or a Windows
// code page. Refuses what is not text, and files past SOURCE_MAX_BYTES.
enum { SOURCE_MAX_BYTES = 1 << 20 };
char *source_decode(const void *bytes, size_t length, GError **error);
char *source_read(const char *path, GError **error);

// Where to read a file that was compiled under this path. A cached object was compiled in a folder
// that has gone, from the same text as lies in the program's. The caller frees it.
char *source_locate(const char *path, const char *program_folder);

// The number of the line of `text` that `place` points into.
unsigned source_line_at(const char *text, const char *place);

// The SHA-256 of what source_read gives; NULL if that is nothing. The caller frees it.
char *source_hash(const char *path);
