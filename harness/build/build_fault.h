// What the build could not compile. It records that and goes on, so that one mistake stops only
// what needs that file: see common/cmake/compile-or-record.sh.
#pragma once

// Why the C file `source` is not in the product that lies in the folder `built`, or NULL if it is.
// The caller frees it.
char *build_fault_read(const char *source, const char *built);

// The first error in what the compiler said of `source`. The caller frees it.
char *build_fault_in(const char *output, const char *source);
