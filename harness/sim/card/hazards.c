// Finds operations in different streams that use the same bytes with no wait between them.
#include "sim/card/state.h"

enum { OPERATION_NANOSECONDS = 2000 };

static void use_destroy(void *data)
{
    Use *use = data;
    g_array_unref(use->ranges);
    g_free(use);
}

bool use_writes(const Use *use)
{
    return use->class >= PLAIN_WRITE;
}

Phrase use_action(const Use *use)
{
    const char *verb = use_writes(use) ? "writes" : "reads";
    if (use->by.stream_id == 0)
        return phrase("`%s` %s it in the default stream", use->by.name, verb);
    return phrase("`%s` %s it in stream %u", use->by.name, verb, use->by.stream_id);
}

Operation hazards_issue(Call *call, Stream *stream, const char *name)
{
    call->card->nanoseconds += OPERATION_NANOSECONDS;
    return (Operation){name, call->where, stream->id,
                       timeline_issue(&call->card->timeline, stream)};
}

static bool find_overlap(const GArray *a, const GArray *b, ByteRange *overlap)
{
    for (guint i = 0, j = 0; i < a->len && j < b->len;) {
        const ByteRange ours = g_array_index(a, ByteRange, i);
        const ByteRange theirs = g_array_index(b, ByteRange, j);
        *overlap = (ByteRange){MAX(ours.begin, theirs.begin), MIN(ours.end, theirs.end)};
        if (overlap->begin < overlap->end)
            return true;
        if (ours.end < theirs.end)
            i++;
        else
            j++;
    }
    return false;
}

static bool can_conflict(const Use *a, const Use *b)
{
    const bool both_strong = (a->class == STRONG_READ || a->class == STRONG_WRITE) &&
                             (b->class == STRONG_READ || b->class == STRONG_WRITE);
    return !both_strong && (use_writes(a) || use_writes(b));
}

static void report_race(const Allocation *allocation, const Use *earlier, const Use *later,
                        ByteRange overlap)
{
    SimFinding *finding =
        log_add(allocation->card->checks.log,
                (FindingKey){SIM_RACE, "stream", later->by.where, earlier->by.where, false});
    if (!finding)
        return;
    const Phrase name = phrase_region(allocation->region);
    finding_headline(finding, "race between two streams on %s", name.text);
    finding_detail(finding,
                   "`%s` and `%s` both use bytes %" PRIu64 "..%" PRIu64
                   " of %s, and nothing makes the second wait for the first.",
                   earlier->by.name, later->by.name, overlap.begin, overlap.end - 1, name.text);
    finding_site(finding, later->by.where, "%s", use_action(later).text);
    finding_site(finding, earlier->by.where, "%s", use_action(earlier).text);
}

// Whatever would race with the earlier use races with the later too. This keeps loops short.
static bool supersedes(const Use *later, const Use *earlier)
{
    return later->by.moment.track == earlier->by.moment.track && later->class == earlier->class &&
           later->ranges->len == earlier->ranges->len &&
           memcmp(later->ranges->data, earlier->ranges->data,
                  later->ranges->len * sizeof(ByteRange)) == 0;
}

void hazards_use(Allocation *allocation, const Operation *by, AccessClass class, GArray *ranges)
{
    const Timeline *timeline = &allocation->card->timeline;
    const Clock *before = timeline_clock(timeline, by->moment);
    Use *use = g_new(Use, 1);
    *use = (Use){.by = *by, .class = class, .ranges = ranges};
    if (!allocation->uses)
        allocation->uses = g_ptr_array_new_with_free_func(use_destroy);

    for (guint i = allocation->uses->len; i-- > 0;) {
        const Use *earlier = g_ptr_array_index(allocation->uses, i);
        ByteRange overlap;
        if (clock_covers(timeline->host, earlier->by.moment) || supersedes(use, earlier))
            g_ptr_array_remove_index(allocation->uses, i);
        else if (!clock_covers(before, earlier->by.moment) && can_conflict(earlier, use) &&
                 find_overlap(earlier->ranges, ranges, &overlap))
            report_race(allocation, earlier, use, overlap);
    }
    g_ptr_array_add(allocation->uses, use);
    allocation->guards_are_stale = true;
}

static void report_in_flight(const Allocation *allocation, const Use *use)
{
    SimFinding *finding =
        log_add(allocation->card->checks.log,
                (FindingKey){.kind = SIM_RACE, .variety = "stream", .where = use->by.where});
    if (!finding)
        return;
    const Phrase name = phrase_region(allocation->region);
    finding_headline(finding, "the call returns while %s is still being written", name.text);
    finding_detail(finding,
                   "nothing waits for `%s`, so the caller may read its host memory too early.",
                   use->by.name);
    finding_site(finding, use->by.where, "%s", use_action(use).text);
}

void hazards_report_in_flight(SimCard *card)
{
    for (guint i = 0; i < card->host_visible->len; i++) {
        const Allocation *allocation = g_ptr_array_index(card->host_visible, i);
        const bool is_callers =
            allocation->owner == OWNER_GRADER || allocation->place == PLACE_REGISTERED;
        for (guint j = 0; is_callers && allocation->uses && j < allocation->uses->len; j++) {
            const Use *use = g_ptr_array_index(allocation->uses, j);
            if (use_writes(use) && !clock_covers(card->timeline.told, use->by.moment))
                report_in_flight(allocation, use);
        }
    }
}
