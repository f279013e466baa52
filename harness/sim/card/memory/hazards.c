// Finds operations in different streams that use the same bytes with no wait between them.
#include "sim/card/memory/hazards.h"

#include "sim/card/memory/causes.h"

#include <inttypes.h>

// One line's uses of one class. Races with any of them are one finding, so one of them is enough.
typedef struct {
    SimLocation where;
    AccessClass class;
    Backlog backlog;
} Group;

typedef struct Uses {
    Timeline *timeline;
    uint64_t made;
    GQueue all;        // oldest first
    GHashTable *alike; // the same, by stream, class and ranges
    GPtrArray *groups;
} Uses;

static guint hash_use(const void *data)
{
    const Use *use = data;
    uint64_t hash = (uint64_t)use->by.moment.stream * ACCESS_CLASSES + use->class;
    for (guint i = 0; i < use->ranges->len; i++) {
        const ByteRange range = g_array_index(use->ranges, ByteRange, i);
        hash = (hash * 1000003 + range.begin) * 1000003 + range.end;
    }
    return (guint)(hash ^ hash >> 32);
}

static gboolean are_alike(const void *first, const void *second)
{
    const Use *a = first;
    const Use *b = second;
    return a->by.stream == b->by.stream && a->class == b->class &&
           a->ranges->len == b->ranges->len &&
           memcmp(a->ranges->data, b->ranges->data, a->ranges->len * sizeof(ByteRange)) == 0;
}

static Uses *uses_of(Allocation *allocation, Timeline *timeline)
{
    if (!allocation->uses) {
        allocation->uses = g_new(Uses, 1);
        *allocation->uses = (Uses){timeline, .alike = g_hash_table_new(hash_use, are_alike),
                                   .groups = g_ptr_array_new_with_free_func(g_free)};
    }
    return allocation->uses;
}

static Backlog *backlog_for(const Use *use)
{
    GPtrArray *groups = use->allocation->uses->groups;
    for (guint i = 0; i < groups->len; i++) {
        Group *group = g_ptr_array_index(groups, i);
        if (group->class == use->class && sim_same_line(group->where, use->by.where))
            return &group->backlog;
    }
    Group *group = g_new(Group, 1);
    *group = (Group){
        use->by.where,
        use->class,
        {.timeline = use->allocation->uses->timeline, .room = use->allocation->region->room}};
    g_ptr_array_add(groups, group);
    return &group->backlog;
}

static void forget_use(void *data)
{
    Use *use = data;
    Uses *uses = use->allocation->uses;
    guards_release(use);
    reminder_cancel(&use->waited);
    backlog_remove(backlog_for(use), &use->item);
    g_hash_table_remove(uses->alike, use);
    g_queue_unlink(&uses->all, &use->link);
    g_array_unref(use->ranges);
    g_free(use);
}

void hazards_forget(Allocation *allocation)
{
    Uses *uses = allocation->uses;
    if (!uses)
        return;
    while (uses->all.length > 0)
        forget_use(g_queue_peek_head(&uses->all));
    g_hash_table_unref(uses->alike);
    g_ptr_array_unref(uses->groups);
    g_free(uses);
}

static bool can_conflict(AccessClass a, AccessClass b)
{
    return !(is_strong(a) && is_strong(b)) && (is_write(a) || is_write(b));
}

static void report_race(FindingLog *log, const Use *earlier, const Use *later)
{
    const Allocation *allocation = later->allocation;
    const bool is_in_graph = later->by.graph && later->by.graph == earlier->by.graph;
    SimFinding *finding = log_add(log, (FindingKey){SIM_RACE, is_in_graph ? "graph" : "stream",
                                                    later->by.where, earlier->by.where, false});
    if (!finding)
        return;
    const Phrase name = phrase_region(allocation->region);
    const ByteRange overlap = ranges_overlap(earlier->ranges, later->ranges);
    finding_headline(finding, "race between two %s on %s",
                     is_in_graph ? "nodes of a graph" : "streams", name.text);
    finding_detail(finding,
                   "`%s` and `%s` both use bytes %" PRIu64 "..%" PRIu64
                   " of %s, and nothing makes the second wait for the first.",
                   earlier->by.name, later->by.name, overlap.begin, overlap.end - 1, name.text);
    if (!is_in_graph)
        explain_missing_wait(finding, allocation->uses->timeline, &earlier->by, later->by.stream);
    finding_site(finding, later->by.where, "%s", use_action(later).text);
    finding_site(finding, earlier->by.where, "%s", use_action(earlier).text);
}

static void report_races(FindingLog *log, const Use *use, const GPtrArray *groups)
{
    g_autoptr(GPtrArray) rivals = g_ptr_array_new();
    for (guint i = 0; i < groups->len; i++) {
        Group *group = g_ptr_array_index(groups, i);
        const BacklogItem *rival = can_conflict(group->class, use->class)
                                       ? backlog_find(&group->backlog, use->ranges, use->by.stream)
                                       : NULL;
        if (rival)
            g_ptr_array_add(rivals, rival->owner);
    }
    g_ptr_array_sort(rivals, use_compare_ages);
    for (guint i = rivals->len; i-- > 0;)
        report_race(log, g_ptr_array_index(rivals, i), use);
}

void hazards_use(Guards *guards, Allocation *allocation, const Operation *by, AccessClass class,
                 GArray *ranges)
{
    Room *room = allocation->region->room;
    if (!room_take(room, sizeof(Use))) {
        g_array_unref(ranges);
        return;
    }
    Uses *uses = uses_of(allocation, guards->timeline);
    Use *use = g_new(Use, 1);
    *use = (Use){.allocation = allocation,
                 .by = *by,
                 .class = class,
                 .ranges = ranges,
                 .serial = uses->made++,
                 .link.data = use,
                 .item = {.owner = use, .moment = by->moment, .ranges = ranges},
                 .waited = {.ring = forget_use, .context = use}};
    report_races(guards->log, use, uses->groups);

    // Whatever would race with an earlier use like it races with this one too.
    Use *superseded = g_hash_table_lookup(uses->alike, use);
    if (superseded)
        forget_use(superseded);
    room_take_entry(room, uses->all.length, ROOM_HASH_ENTRY_BYTES);
    g_hash_table_add(uses->alike, use);
    g_queue_push_tail_link(&uses->all, &use->link);
    backlog_add(backlog_for(use), &use->item, by->stream);
    timeline_remind(guards->timeline, NEWS_WAITED, by->moment, &use->waited);
    guards_hold(guards, use);
}

static void report_in_flight(FindingLog *log, const Use *use)
{
    const Allocation *allocation = use->allocation;
    SimFinding *finding =
        log_add(log, (FindingKey){.kind = SIM_RACE, .variety = "stream", .where = use->by.where});
    if (!finding)
        return;
    const Phrase name = phrase_region(allocation->region);
    finding_headline(finding, "the call returns while %s is still being written", name.text);
    finding_detail(finding,
                   "nothing waits for `%s`, so the caller may read its host memory too early.",
                   use->by.name);
    explain_missing_wait(finding, allocation->uses->timeline, &use->by, NULL);
    finding_site(finding, use->by.where, "%s", use_action(use).text);
}

void hazards_report_early_free(const Guards *guards, const Allocation *allocation,
                               SimLocation where)
{
    const Use *use = allocation->uses ? g_queue_peek_tail(&allocation->uses->all) : NULL;
    while (use && timeline_host_knows(guards->timeline, NEWS_TOLD, use->by.moment))
        use = use->link.prev ? use->link.prev->data : NULL;
    // The first use is the allocation itself.
    SimFinding *finding =
        use && use->serial > 0
            ? log_add(guards->log, (FindingKey){SIM_RACE, "stream", where, use->by.where, false})
            : NULL;
    if (!finding)
        return;
    finding_headline(finding, "%s is freed while a stream may still use it",
                     phrase_region(allocation->region).text);
    finding_detail(finding,
                   "`cudaFree` does not wait for memory from `%s`, and nothing else has "
                   "waited for `%s`.",
                   allocation->given_by, use->by.name);
    finding_site(finding, where, "freed here");
    finding_site(finding, use->by.where, "%s", use_action(use).text);
}

void hazards_report_in_flight(const Guards *guards)
{
    for (const ExecRegion *region = exec_memory_first(guards->memory, 0); region;
         region = exec_memory_next(guards->memory, region)) {
        const Allocation *allocation = region->is_adopted ? region->owner : NULL;
        if (!allocation || !allocation->uses ||
            (allocation->owner != OWNER_GRADER && allocation->place != PLACE_REGISTERED))
            continue;
        for (const GList *link = allocation->uses->all.head; link; link = link->next) {
            const Use *use = link->data;
            if (use_writes(use) &&
                !timeline_host_knows(guards->timeline, NEWS_TOLD, use->by.moment))
                report_in_flight(guards->log, use);
        }
    }
}
