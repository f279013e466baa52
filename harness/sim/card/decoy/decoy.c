// Records what the host is shown in one call, and shows it the same in the next.
#include "sim/card/decoy/decoy.h"

#include "sim/card/decoy/twins.h"
#include "sim/card/memory/allocation.h"
#include "sim/check/footprint.h"

#include <string.h>

// They bound the memory and the time that a call can take of the grader.
#define MOST_KEPT_BYTES (UINT64_C(128) << 20)
#define MOST_WORK (UINT64_C(16) << 30)
enum { BYTES_TO_KEEP_ANY = 128 };

// Memory that both sides can reach, as the host saw it before the running launch.
typedef struct {
    ExecRegion *region;
    uint8_t *bytes;
} HostView;

struct SimDecoy {
    bool is_replaying;
    bool spoils;
    bool kernels_reach_host; // in the recorded call
    GQueue recorded;         // of GBytes
    Twins *twins;
    GArray *views; // of HostView
    uint64_t kept_bytes;
    uint64_t work;
};

static void clear_view(void *view)
{
    g_free(((HostView *)view)->bytes);
}

SimDecoy *sim_decoy_create(void)
{
    SimDecoy *decoy = g_new0(SimDecoy, 1);
    decoy->views = g_array_new(false, false, sizeof(HostView));
    g_array_set_clear_func(decoy->views, clear_view);
    decoy->twins = twins_create();
    return decoy;
}

static void forget(SimDecoy *decoy)
{
    g_queue_clear_full(&decoy->recorded, (GDestroyNotify)g_bytes_unref);
    twins_destroy(decoy->twins);
}

void sim_decoy_destroy(SimDecoy *decoy)
{
    if (!decoy)
        return;
    forget(decoy);
    g_array_unref(decoy->views);
    g_free(decoy);
}

void sim_decoy_record(SimDecoy *decoy)
{
    forget(decoy);
    *decoy = (SimDecoy){.twins = twins_create(), .views = decoy->views};
}

void sim_decoy_replay(SimDecoy *decoy, bool spoils)
{
    decoy->is_replaying = true;
    decoy->spoils = spoils;
}

bool sim_decoy_kept_up(const SimDecoy *decoy)
{
    return decoy->kept_bytes <= MOST_KEPT_BYTES && decoy->work <= MOST_WORK;
}

static bool can_keep(SimDecoy *decoy, size_t size)
{
    decoy->kept_bytes += BYTES_TO_KEEP_ANY + size;
    return sim_decoy_kept_up(decoy);
}

void sim_decoy_add_input(SimDecoy *decoy, const void *shown, const void *real, size_t size)
{
    if (size > 0 && can_keep(decoy, size))
        twins_add(decoy->twins, shown, real, size);
}

void sim_decoy_translate(SimDecoy *decoy, void *bytes, size_t size)
{
    if (decoy->is_replaying && sim_decoy_kept_up(decoy))
        decoy->work += twins_translate(decoy->twins, bytes, size, decoy->spoils);
}

static void record(SimDecoy *decoy, const uint8_t *bytes, size_t size)
{
    if (can_keep(decoy, size))
        g_queue_push_tail(&decoy->recorded, g_bytes_new(bytes, size));
}

// What the host gets in place of `real`: the oldest record of that size, since its threads may come
// in another order this time. If there is none, it still must not see the real bytes.
static uint8_t *take_stand_in(SimDecoy *decoy, const uint8_t *real, size_t size)
{
    for (GList *link = decoy->recorded.head; link; link = link->next) {
        GBytes *recorded = link->data;
        if (g_bytes_get_size(recorded) == size) {
            g_queue_delete_link(&decoy->recorded, link);
            return g_bytes_unref_to_data(recorded, &size);
        }
    }
    uint8_t *changed = g_malloc(size);
    for (size_t i = 0; i < size; i++)
        changed[i] = real[i] ^ 1;
    return changed;
}

void decoy_download(SimDecoy *decoy, const Child *child, uint64_t address, const uint8_t *real,
                    size_t size)
{
    if (!decoy->is_replaying) {
        record(decoy, real, size);
    } else if (sim_decoy_kept_up(decoy)) {
        g_autofree uint8_t *shown = take_stand_in(decoy, real, size);
        sim_decoy_add_input(decoy, shown, real, size);
        child_write(child, address, shown, size);
    }
}

static bool is_registered(const ExecRegion *region)
{
    return ((const Allocation *)region->owner)->place == PLACE_REGISTERED;
}

// Not child_write alone, which would respect an input's protection.
static void overwrite(const Child *child, ExecRegion *region, const uint8_t *bytes)
{
    if (is_registered(region))
        child_write(child, region->base, bytes, region->size);
    else
        memcpy(region->bytes, bytes, region->size);
}

void decoy_begin_launch(SimDecoy *decoy, const Child *child)
{
    if (!decoy->is_replaying || !decoy->kernels_reach_host)
        return;
    for (ExecRegion *region = exec_memory_first(child->memory, 0); region;
         region = exec_memory_next(child->memory, region)) {
        if (!region->is_adopted || !region->bytes || region->size == 0 || !sim_decoy_kept_up(decoy))
            continue;
        g_autofree uint8_t *shown = g_malloc(region->size);
        child_read(child, region->base, shown, region->size);
        g_autofree uint8_t *real = g_memdup2(shown, region->size);
        sim_decoy_translate(decoy, real, region->size);
        if (memcmp(shown, real, region->size) == 0)
            continue;
        overwrite(child, region, real);
        const HostView view = {region, g_steal_pointer(&shown)};
        g_array_append_val(decoy->views, view);
    }
}

// Where the bytes that the host will next see are being put together.
static uint8_t *next_view(const SimDecoy *decoy, ExecRegion *region)
{
    for (guint i = 0; i < decoy->views->len; i++)
        if (g_array_index(decoy->views, HostView, i).region == region)
            return g_array_index(decoy->views, HostView, i).bytes;
    return region->bytes;
}

// All from the first byte written to the last is treated as one download.
static void show_writes(SimDecoy *decoy, ExecRegion *region, const GArray *ranges)
{
    const uint64_t first = g_array_index(ranges, ByteRange, 0).begin;
    const uint64_t size = g_array_index(ranges, ByteRange, ranges->len - 1).end - first;
    if (!decoy->is_replaying) {
        record(decoy, region->bytes + first, size);
        return;
    }
    g_autofree uint8_t *real = g_memdup2(region->bytes + first, size);
    g_autofree uint8_t *shown = take_stand_in(decoy, real, size);
    uint8_t *view = next_view(decoy, region);
    for (guint i = 0; i < ranges->len; i++) {
        const ByteRange range = g_array_index(ranges, ByteRange, i);
        memcpy(view + range.begin, shown + (range.begin - first), range.end - range.begin);
    }
    sim_decoy_add_input(decoy, view + first, real, size);
}

void decoy_end_launch(SimDecoy *decoy, const Child *child, const GArray *footprints)
{
    for (guint i = 0; i < footprints->len; i++) {
        const Footprint *footprint = &g_array_index(footprints, Footprint, i);
        decoy->kernels_reach_host |= footprint->region->is_adopted;
        if (footprint->region->is_adopted && is_write(footprint->class))
            show_writes(decoy, footprint->region, footprint->ranges);
    }
    for (guint i = 0; i < decoy->views->len; i++) {
        const HostView *view = &g_array_index(decoy->views, HostView, i);
        overwrite(child, view->region, view->bytes);
        if (is_registered(view->region))
            memcpy(view->region->bytes, view->bytes, view->region->size);
    }
    g_array_set_size(decoy->views, 0);
}
