// Lists a run if a glance at its page shows that it races with nothing so far. A read of bytes that
// nothing has written needs no more than that: it is looked at again only if a write comes.
#include "sim/check/races/runs.h"

#include "sim/check/races/cells.h"

enum {
    FIRST_RUNS = 8,
    MOST_COMPARED_RUNS = 64,
    // A list is then about as large as stamps would be. One in shared memory ends at each barrier.
    MOST_GLOBAL_RUNS = 64,
    MOST_SHARED_RUNS = 4096,
    // Writes that are further apart leave so many short runs that stamps are quicker.
    WIDEST_WRITE_STRIDE = 64,
};

static inline uint64_t pieces_touched(const Run *run)
{
    return bits_between(run->offset / SHADOW_PIECE_BYTES, (run_end(run) - 1) / SHADOW_PIECE_BYTES);
}

static inline uint64_t pieces_covered(const Run *run)
{
    const uint32_t first = (run->offset + SHADOW_PIECE_BYTES - 1U) / SHADOW_PIECE_BYTES;
    const uint32_t end = run_end(run) / SHADOW_PIECE_BYTES;
    return run->stride <= run->size && first < end ? bits_between(first, end - 1) : 0;
}

static void make_room(Races *races, Shadow *shadow, ShadowPage *page)
{
    if (page->run_room >= (shadow->is_shared ? MOST_SHARED_RUNS : MOST_GLOBAL_RUNS)) {
        history_stamp_runs(races, shadow, page);
        return;
    }
    page->run_room = MAX(2 * page->run_room, FIRST_RUNS);
    room_take(shadow->room, page->run_room * sizeof(Run));
    page->runs = g_renew(Run, page->runs, page->run_room);
}

// Any later write races with a read by a block that ended without a signal, so a further read of
// the same bytes tells nothing new.
static inline bool tells_nothing_new(const Order *order, ShadowPage *page, const Run *read)
{
    if (page->reader_at != read->outlook.turn_at) {
        page->reader_at = read->outlook.turn_at;
        page->read_earlier = page->read;
    }
    if (!(pieces_touched(read) & ~page->read_earlier) && !order->is_fine && !order->has_interleaved)
        return true;
    page->read |= pieces_covered(read);
    return false;
}

// Whether each byte that both runs use is used by the same thread number in both.
static bool keep_to_their_own(const Run *a, const Run *b)
{
    const int lanes = (int)stamp_thread(b->first) - (int)stamp_thread(a->first);
    const int stride = a->count > 1 ? a->stride : b->count > 1 ? b->stride : a->size;
    return a->size == b->size && stride >= a->size && (b->count == 1 || b->stride == stride) &&
           b->offset - a->offset == lanes * stride;
}

static bool share_no_byte(const Run *a, const Run *b)
{
    if (run_end(a) <= b->offset || run_end(b) <= a->offset)
        return true;
    if (a->stride == 0 || a->stride != b->stride || a->stride < a->size + b->size)
        return false;
    const uint32_t gap =
        (uint32_t)(b->offset + SHADOW_PAGE_BYTES * a->stride - a->offset) % a->stride;
    return gap >= a->size && gap + b->size <= a->stride;
}

static bool run_precedes(const Order *order, const Run *earlier, const Run *run)
{
    const uint32_t time = stamp_time(earlier->first);
    const uint32_t thread = stamp_thread(run->first);
    if (time < run->outlook.turn_at)
        return false;
    return time < run->outlook.settled_at || keep_to_their_own(earlier, run) ||
           (in_one_warp(stamp_thread(earlier->first), thread) &&
            time < order->running->warps[thread / SIM_WARP_LANES].synced_at);
}

static bool repeats(const Run *earlier, const Run *run)
{
    return earlier->offset == run->offset && earlier->is_write == run->is_write &&
           earlier->count == run->count && earlier->stride == run->stride &&
           earlier->size == run->size && earlier->outlook.turn_at == run->outlook.turn_at &&
           stamp_thread(earlier->first) == stamp_thread(run->first);
}

// Whether the page's list shows that the run races with nothing. If so, takes out an earlier run
// that it repeats, so that a loop over the same bytes does not fill the list.
static bool clear_the_way(const Order *order, ShadowPage *page, Run run)
{
    if (page->roles || page->run_count > MOST_COMPARED_RUNS)
        return false;
    uint32_t repeated = page->run_count;
    for (uint32_t i = 0; i < page->run_count; i++) {
        const Run *earlier = &page->runs[i];
        if (repeats(earlier, &run))
            repeated = i;
        else if ((earlier->is_write || run.is_write) && !share_no_byte(earlier, &run) &&
                 !run_precedes(order, earlier, &run))
            return false;
    }
    if (repeated < page->run_count) {
        page->run_count--;
        memmove(&page->runs[repeated], &page->runs[repeated + 1],
                (page->run_count - repeated) * sizeof(Run));
    }
    return true;
}

static inline bool try_to_list(Races *races, Shadow *shadow, uint64_t offset, const Run *run)
{
    ShadowPage *page = shadow_page(shadow, offset);
    const uint64_t pieces = pieces_touched(run);
    const bool may_conflict =
        (page->written & pieces) || (run->is_write && (page->has_read_runs || page->roles));
    if (may_conflict && !clear_the_way(races->order, page, *run))
        return false;
    if (!run->is_write && !shadow->is_shared && tells_nothing_new(races->order, page, run)) {
        shadow->repeated_read = run->first;
        shadow->repeated_bytes = (ByteRange){offset, offset + run_end(run) - run->offset};
        return true;
    }
    if (G_UNLIKELY(page->run_count == page->run_room))
        make_room(races, shadow, page);
    page->runs[page->run_count++] = *run;
    page->written |= run->is_write ? pieces : 0;
    page->has_read_runs |= !run->is_write;
    return true;
}

// Evenly spaced lanes of a request.
typedef struct {
    uint32_t lane;
    uint32_t count;
    uint64_t stride;
} Stretch;

static uint32_t lanes_of(uint32_t first, uint32_t count)
{
    return (uint32_t)bits_between(first, first + count - 1);
}

static Run run_of(const Order *order, const ExecAccess *access, Stretch stretch)
{
    return (Run){.first = stamp_along(order_stamp(order, &access->by), stretch.lane),
                 .outlook = order_outlook(order),
                 .offset = (uint16_t)(access->offsets[stretch.lane] % SHADOW_PAGE_BYTES),
                 .stride = stretch.count > 1 ? (uint16_t)stretch.stride : 0,
                 .count = (uint8_t)stretch.count,
                 .size = (uint16_t)access->size,
                 .is_write = access->kind != EXEC_LOAD};
}

static void visit_stretch(Races *races, Shadow *shadow, const ExecAccess *access, Stretch rest)
{
    if (access->kind != EXEC_LOAD && rest.count > 1 &&
        (rest.stride < access->size || rest.stride > WIDEST_WRITE_STRIDE)) {
        cells_visit_plain(races, shadow, access, lanes_of(rest.lane, rest.count));
        return;
    }
    while (rest.count > 0) {
        const uint64_t offset = access->offsets[rest.lane];
        const uint32_t end = (uint32_t)(offset % SHADOW_PAGE_BYTES) + access->size;
        // Only in registered memory, which may start anywhere, can one lane be on two pages.
        const bool straddles = end > SHADOW_PAGE_BYTES;
        Stretch part = rest;
        if (straddles || rest.stride >= SHADOW_PAGE_BYTES)
            part.count = 1;
        else if (end + (rest.count - 1) * rest.stride > SHADOW_PAGE_BYTES)
            part.count = (SHADOW_PAGE_BYTES - end) / (uint32_t)rest.stride + 1;
        const Run run = run_of(races->order, access, part);
        if (straddles || !try_to_list(races, shadow, offset, &run))
            cells_visit_plain(races, shadow, access, lanes_of(part.lane, part.count));
        rest.lane += part.count;
        rest.count -= part.count;
    }
}

// The longest stretch from the lowest of these lanes.
static Stretch first_stretch(const uint64_t *offsets, uint32_t lanes)
{
    const uint32_t first = lowest_lane(lanes);
    const uint32_t end = first + (uint32_t)__builtin_ctzll(~(uint64_t)(lanes >> first));
    if (end == first + 1 || offsets[first + 1] < offsets[first])
        return (Stretch){first, 1, 0};
    const uint64_t stride = offsets[first + 1] - offsets[first];
    uint32_t next = first + 2;
    while (next < end && offsets[next] - offsets[next - 1] == stride)
        next++;
    return (Stretch){first, next - first, stride};
}

void runs_visit(Races *races, Shadow *shadow, const ExecAccess *access)
{
    if (exec_access_is_linear(access)) {
        visit_stretch(races, shadow, access, (Stretch){0, SIM_WARP_LANES, access->stride});
        return;
    }
    for (uint32_t lanes = access->by.lanes; lanes;) {
        const Stretch stretch = access->is_regular
                                    ? (Stretch){lowest_lane(lanes), EXEC_ROW_LANES, access->stride}
                                    : first_stretch(access->offsets, lanes);
        visit_stretch(races, shadow, access, stretch);
        lanes &= ~lanes_of(stretch.lane, stretch.count);
    }
}
