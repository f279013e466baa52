// Follows a wrong element back through the copies and kernels that only moved it.
#include "grade/judge/writers.h"

#include "report/wording.h"

#include <inttypes.h>
#include <string.h>

// One write, and the place in it that matters. `write` is NULL if there is none.
typedef struct {
    const SimWrite *write;
    uint32_t piece;
    uint64_t offset; // within the piece
} Hit;

typedef struct {
    const Profile *profile;
    const SimWrite *first, *end;
    const Buffer *buffer;
    uint64_t base; // the buffer's address
} Search;

void writers_clear(Writers *writers)
{
    for (size_t i = 0; i < MAX_SITES; i++)
        g_clear_pointer(&writers->lines[i].action, g_free);
}

static void append_sides(GString *text, const uint32_t sides[3], const char *noun)
{
    g_string_append_printf(text, "%u", sides[0]);
    for (size_t axis = 1; axis < (sides[2] > 1 ? 3 : sides[1] > 1 ? 2 : 1); axis++)
        g_string_append_printf(text, " x %u", sides[axis]);
    g_string_append_printf(text, " %s%s", noun, plural((uint64_t)sides[0] * sides[1] * sides[2]));
}

char *launch_describe(const SimLaunch *launch)
{
    GString *text = g_string_new(NULL);
    append_sides(text, launch->grid, "block");
    append_sides(g_string_append(text, " of "), launch->block, "thread");
    return g_string_free(text, FALSE);
}

static WriterLine launch_line(const SimLaunch *launch)
{
    if (launch == NULL)
        return (WriterLine){0};
    g_autofree char *shape = launch_describe(launch);
    return (WriterLine){launch->where, g_strdup_printf("launched here, with %s", shape)};
}

static bool is_by_kernel(const SimWrite *write)
{
    return write->kind == SIM_WRITE_STORE || write->kind == SIM_WRITE_ATOMIC;
}

static const SimLaunch *launch_of(const Search *search, const SimWrite *write)
{
    return &g_array_index(search->profile->launches, SimLaunch, write->launch);
}

// The latest write to `address` among those before `end`.
static Hit last_write(const Search *search, const SimWrite *end, uint64_t address)
{
    for (const SimWrite *write = end; write != search->first;) {
        if (address < (--write)->address)
            continue;
        const uint64_t distance = address - write->address;
        const uint64_t last = write->pieces - 1;
        const uint64_t piece = write->stride ? MIN(distance / write->stride, last) : last;
        const uint64_t offset = distance - piece * write->stride;
        if (offset < write->size)
            return (Hit){write, (uint32_t)piece, offset};
    }
    return (Hit){0};
}

static void append_index(GString *text, uint64_t number, const uint32_t sides[3])
{
    g_string_append_printf(text, "(%" PRIu64 ",%" PRIu64 ",%" PRIu64 ")", number % sides[0],
                           number / sides[0] % sides[1], number / sides[0] / sides[1]);
}

// The format completes "thread (1,0,0) of block (0,0,0) " or "`cudaMemcpy` ".
static WriterLine line_of(const Search *search, Hit hit, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
static WriterLine line_of(const Search *search, Hit hit, const char *format, ...)
{
    GString *action = g_string_new(NULL);
    if (is_by_kernel(hit.write)) {
        const SimLaunch *launch = launch_of(search, hit.write);
        append_index(g_string_append(action, "thread "), hit.write->thread + hit.piece,
                     launch->block);
        append_index(g_string_append(action, " of block "), hit.write->block, launch->grid);
    } else {
        g_string_printf(action, "`%s`", hit.write->call);
    }
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(g_string_append_c(action, ' '), format, arguments);
    va_end(arguments);
    return (WriterLine){hit.write->where, g_string_free(action, FALSE)};
}

// A small whole number, or a round one, may turn up twice by chance.
static bool is_distinctive(const uint8_t *value, size_t size)
{
    size_t plain_bytes = 0;
    for (size_t i = 0; i < size; i++)
        plain_bytes += value[i] == 0 || value[i] == UINT8_MAX;
    return size - plain_bytes >= 3;
}

// The first store, in an earlier launch, of the element that is `at` bytes into `later`'s values.
static Hit first_store_of(const Search *search, const SimWrite *later, uint64_t at)
{
    const size_t size = element_bytes(search->buffer->type);
    const uint8_t *values = search->profile->journal.values->data;
    for (const SimWrite *write = search->first; write < later; write++) {
        if (write->kind != SIM_WRITE_STORE || write->launch == later->launch || write->size < size)
            continue;
        for (uint64_t own = 0; own < write->pieces * write->size; own += size)
            if (memcmp(values + write->values + own, values + later->values + at, size) == 0)
                return (Hit){write, (uint32_t)(own / write->size), own % write->size};
    }
    return (Hit){0};
}

// Where the value was made, if `moved` only stores again what an earlier launch made on another
// line, as a transpose does. Its neighbours must do so too, or the match may be chance.
static Hit store_of_same_value(const Search *search, Hit moved)
{
    const size_t size = element_bytes(search->buffer->type);
    const SimWrite *later = moved.write;
    if (later->kind != SIM_WRITE_STORE || moved.offset + size > later->size)
        return (Hit){0};
    const uint64_t at = moved.piece * later->size + moved.offset;
    if (!is_distinctive(search->profile->journal.values->data + later->values + at, size))
        return (Hit){0};
    for (uint64_t other = 0; other < later->pieces * later->size; other += size)
        if (first_store_of(search, later, other).write == NULL)
            return (Hit){0};
    const Hit origin = first_store_of(search, later, at);
    return origin.write != NULL && !sim_same_line(origin.write->where, later->where) ? origin
                                                                                     : (Hit){0};
}

// A kernel's write to the same place before `hit`, on another line.
static Hit earlier_store(const Search *search, Hit hit, uint64_t address)
{
    const SimLocation where = hit.write->where;
    while (hit.write != NULL && sim_same_line(hit.write->where, where))
        hit = last_write(search, hit.write, address);
    return hit.write != NULL && is_by_kernel(hit.write) ? hit : (Hit){0};
}

static Writers blame_kernel(const Search *search, Hit last, uint64_t address, const char *name)
{
    const WriterLine line =
        line_of(search, last, "is the last to %s %s",
                last.write->kind == SIM_WRITE_ATOMIC ? "update" : "write", name);
    const Hit origin = store_of_same_value(search, last);
    if (origin.write != NULL)
        return (Writers){{line_of(search, origin, "is the first to store that value"), line}};
    const Hit earlier = earlier_store(search, last, address);
    return (Writers){{line, earlier.write != NULL ? line_of(search, earlier, "writes it earlier")
                                                  : launch_line(launch_of(search, last.write))}};
}

static Writers blame_call(const Search *search, Hit last, const char *name)
{
    Hit origin = last;
    while (origin.write != NULL && !is_by_kernel(origin.write) && origin.write->source != 0)
        origin = last_write(search, origin.write, origin.write->source + origin.offset);
    if (origin.write != NULL && is_by_kernel(origin.write))
        return (Writers){{line_of(search, origin, "writes the value"),
                          line_of(search, last, "copies it to %s", name)}};
    const char *whence = last.write->source != 0 ? ", from memory that no kernel had written" : "";
    return (Writers){{line_of(search, last, "is the last to write %s%s", name, whence),
                      launch_line(profile_widest_launch(search->profile))}};
}

// What wrote the element before an unwritten one stopped too soon.
static Writers blame_neighbour(const Search *search, size_t element)
{
    const uint64_t address = search->base + (element - 1) * element_bytes(search->buffer->type);
    const Hit hit = element > 0 ? last_write(search, search->end, address) : (Hit){0};
    if (hit.write == NULL)
        return (Writers){{launch_line(profile_widest_launch(search->profile))}};
    return (Writers){{line_of(search, hit, "writes the element before it, `%s[%zu]`",
                              search->buffer->name, element - 1),
                      launch_line(is_by_kernel(hit.write) ? launch_of(search, hit.write) : NULL)}};
}

static Search search_in(const Profile *profile, const Workload *workload, size_t index)
{
    const GArray *writes = profile != NULL ? profile->journal.writes : NULL;
    if (writes == NULL || writes->len == 0)
        return (Search){.profile = profile, .buffer = &workload->buffers[index]};
    const SimWrite *first = &g_array_index(writes, SimWrite, 0);
    return (Search){profile, first, first + writes->len, &workload->buffers[index],
                    profile->addresses[index]};
}

Writers writers_of_element(const Profile *profile, const Workload *workload, size_t index,
                           size_t element)
{
    const Search search = search_in(profile, workload, index);
    const uint64_t address = search.base + element * element_bytes(search.buffer->type);
    const Hit last = last_write(&search, search.end, address);
    if (last.write == NULL)
        return blame_neighbour(&search, element);
    g_autofree char *name = g_strdup_printf("`%s[%zu]`", search.buffer->name, element);
    return is_by_kernel(last.write) ? blame_kernel(&search, last, address, name)
                                    : blame_call(&search, last, name);
}

Writers writers_of_outputs(const Profile *profile, const Workload *workload)
{
    for (size_t i = 0; i < workload->buffer_count; i++) {
        const Search search = search_in(profile, workload, i);
        for (const SimWrite *write = search.end;
             buffer_is(search.buffer, ROLE_OUTPUT) && write != search.first;) {
            const uint64_t offset = (--write)->address - search.base;
            if (offset < buffer_bytes(search.buffer))
                return writers_of_element(profile, workload, i,
                                          offset / element_bytes(search.buffer->type));
        }
    }
    return (Writers){{launch_line(profile_widest_launch(profile))}};
}
