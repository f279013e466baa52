// Knows CUB's and Thrust's kernels by their namespaces, and a fill or a copy by what it leaves.
#include "sim/check/library.h"

#include "sim/ptx/code.h"

#include <string.h>

// A mangled name in namespaces is "_ZN", and then each one's length and name.
static bool is_in_library_namespace(const char *mangled)
{
    const char *nested = g_str_has_prefix(mangled, "_Z") ? mangled : strstr(mangled, "_ZN");
    if (!nested || !g_str_has_prefix(nested, "_ZN"))
        return false;
    for (const char *at = nested + strlen("_ZN"); g_ascii_isdigit(*at);) {
        const bool is_library = g_str_has_prefix(at, "3cub") || g_str_has_prefix(at, "6thrust");
        char *name = NULL;
        const uint64_t length = g_ascii_strtoull(at, &name, 10);
        at = name + strnlen(name, length);
        if (is_library && g_ascii_isdigit(*at))
            return true;
    }
    return false;
}

SimAuthor library_guess_author(const PtxKernel *kernel)
{
    const char *name = kernel->function->symbol.name;
    if (!is_in_library_namespace(name))
        return SIM_BY_USER;
    return strstr(name, "_fill") || strstr(name, "uninitialized_copy") ? SIM_BY_LIBRARY_MOVING
                                                                       : SIM_BY_LIBRARY_UNSEEN;
}

static bool repeats_one_element(const uint8_t *bytes, uint64_t size)
{
    enum { LARGEST_ELEMENT = 64 };
    for (uint64_t element = 1; element <= LARGEST_ELEMENT; element++)
        if (element == size || memcmp(bytes, bytes + element, size - element) == 0)
            return true;
    return false;
}

SimAuthor library_find_author(const GArray *footprints)
{
    const uint8_t *bytes[2] = {NULL, NULL}; // read, and written
    uint64_t sizes[2] = {0, 0};
    for (guint i = 0; i < footprints->len; i++) {
        const Footprint *footprint = &g_array_index(footprints, Footprint, i);
        const bool writes = is_write(footprint->class);
        if (bytes[writes] || footprint->ranges->len > 1)
            return SIM_BY_LIBRARY_COMPUTING;
        const ByteRange range = g_array_index(footprint->ranges, ByteRange, 0);
        bytes[writes] = footprint->region->bytes + range.begin;
        sizes[writes] = range.end - range.begin;
    }
    const uint8_t *read = bytes[false];
    const uint8_t *written = bytes[true];
    const uint64_t size = sizes[true];
    const bool only_moves = !written || (read ? read != written && sizes[false] == size &&
                                                    memcmp(read, written, size) == 0
                                              : repeats_one_element(written, size));
    return only_moves ? SIM_BY_LIBRARY_MOVING : SIM_BY_LIBRARY_COMPUTING;
}
