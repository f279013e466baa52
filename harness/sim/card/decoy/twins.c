// Recognises runs of shown bytes, wherever the host has copied them to.
#include "sim/card/decoy/twins.h"

#include <string.h>

// A shorter run counts only if it is all that was shown or is handed over. Moving single elements
// about is work, as in a transpose.
enum { LEAST_RUN = 16 };

// In data with few values, the same few bytes turn up all over.
enum { MOST_CANDIDATES = 64 };

typedef struct {
    uint8_t *shown;
    uint8_t *real;
    size_t size;
} Twin;

struct Twins {
    GArray *all;     // of Twin
    guint last_twin; // where the last run ended: the next usually begins there
    size_t last_end;
};

// The bytes from `begin` on are a copy of a twin's from `offset` on.
typedef struct {
    guint twin;
    size_t offset;
    size_t begin;
    size_t length;
} Run;

typedef struct {
    const Twins *twins;
    const uint8_t *bytes;
    size_t size;
    size_t done; // the bytes before this are translated
    Run best;
    uint64_t work;
} Search;

static void clear_twin(void *data)
{
    const Twin *twin = data;
    g_free(twin->shown);
    g_free(twin->real);
}

Twins *twins_create(void)
{
    Twins *twins = g_new0(Twins, 1);
    twins->all = g_array_new(false, false, sizeof(Twin));
    g_array_set_clear_func(twins->all, clear_twin);
    return twins;
}

void twins_destroy(Twins *twins)
{
    if (!twins)
        return;
    g_array_unref(twins->all);
    g_free(twins);
}

void twins_add(Twins *twins, const uint8_t *shown, const uint8_t *real, size_t size)
{
    const Twin twin = {g_memdup2(shown, size), g_memdup2(real, size), size};
    g_array_append_val(twins->all, twin);
}

static const Twin *twin_at(const Twins *twins, guint index)
{
    return &g_array_index(twins->all, Twin, index);
}

static size_t common_length(const uint8_t *first, const uint8_t *second, size_t most)
{
    enum { STRETCH = 256 };
    size_t length = 0;
    while (most - length >= STRETCH && memcmp(first + length, second + length, STRETCH) == 0)
        length += STRETCH;
    while (length < most && first[length] == second[length])
        length++;
    return length;
}

// Such bytes could have been made anywhere, as by a memset.
static bool is_flat(const uint8_t *bytes, size_t size)
{
    return memcmp(bytes, bytes + 1, size - 1) == 0;
}

// Keeps the run through byte `at` that lines up with a twin's `offset`, if it is the longest yet.
static void try_run(Search *search, size_t at, guint index, size_t offset)
{
    const Twin *twin = twin_at(search->twins, index);
    const uint8_t *bytes = search->bytes;
    size_t length = common_length(bytes + at, twin->shown + offset,
                                  MIN(search->size - at, twin->size - offset));
    for (; at > search->done && offset > 0 && bytes[at - 1] == twin->shown[offset - 1]; length++) {
        at--;
        offset--;
    }
    search->work += LEAST_RUN + length;
    if (length > search->best.length &&
        (length == twin->size ||
         (length >= MIN(search->size, (size_t)LEAST_RUN) && !is_flat(bytes + at, length))))
        search->best = (Run){index, offset, at, length};
}

static void try_likely_places(Search *search)
{
    const Twins *twins = search->twins;
    for (guint index = twins->all->len; index-- > 0;)
        try_run(search, search->done, index, 0);
    if (twins->all->len > 0)
        try_run(search, search->done, twins->last_twin, twins->last_end);
}

static void try_everywhere(Search *search, size_t at, size_t seed_size)
{
    const uint8_t *seed = search->bytes + at;
    size_t candidates = 0;
    for (guint index = search->twins->all->len; index-- > 0;) {
        const Twin *twin = twin_at(search->twins, index);
        const uint8_t *end = twin->shown + twin->size;
        search->work += twin->size;
        for (const uint8_t *found = twin->shown;
             (found = memmem(found, (size_t)(end - found), seed, seed_size)); found++) {
            try_run(search, at, index, (size_t)(found - twin->shown));
            if (++candidates == MOST_CANDIDATES)
                return;
        }
    }
}

// Looks at ever fewer places as it finds nothing. A run is followed back to its beginning.
static bool find_run(Search *search)
{
    enum { THINNING = 8 };
    const size_t seed_size = MIN(search->size, (size_t)LEAST_RUN);
    search->best = (Run){0};
    try_likely_places(search);
    for (size_t at = search->done; search->best.length == 0 && at + seed_size <= search->size;
         at += MAX(seed_size, (at - search->done) / THINNING))
        if (!is_flat(search->bytes + at, seed_size))
            try_everywhere(search, at, seed_size);
    return search->best.length > 0;
}

static void spoil(uint8_t *bytes, size_t begin, size_t end)
{
    for (size_t i = begin; i < end; i++)
        bytes[i] ^= 1;
}

uint64_t twins_translate(Twins *twins, uint8_t *bytes, size_t size, bool spoils)
{
    Search search = {.twins = twins, .bytes = bytes, .size = size};
    while (search.done < size && find_run(&search)) {
        const Run run = search.best;
        if (spoils)
            spoil(bytes, search.done, run.begin);
        memcpy(bytes + run.begin, twin_at(twins, run.twin)->real + run.offset, run.length);
        search.done = run.begin + run.length;
        twins->last_twin = run.twin;
        twins->last_end = run.offset + run.length;
    }
    if (spoils)
        spoil(bytes, search.done, size);
    return search.work + size;
}
