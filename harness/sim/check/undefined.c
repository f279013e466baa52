// Reports values that nothing gave, when a kernel relies on them or they leave the card.
#include "sim/check/undefined.h"

#include "sim/check/buffer.h"
#include "sim/check/footprint.h"

#include <inttypes.h>

// Padding within a struct is shorter than this, and comes at least once in so many bytes.
enum { PADDING_BYTES = 8, STRUCT_BYTES = 64 };

static const char *variety_of(const ExecOrigin *origin)
{
    if (origin->kind != EXEC_ORIGIN_MEMORY)
        return origin->kind == EXEC_ORIGIN_REGISTER ? "register" : "shuffle";
    return origin->space == PTX_SPACE_SHARED  ? "shared"
           : origin->space == PTX_SPACE_LOCAL ? "local"
                                              : "global";
}

static Phrase name_origin(const ExecOrigin *origin)
{
    if (origin->kind == EXEC_ORIGIN_REGISTER)
        return phrase("a variable that was never given a value");
    if (origin->kind == EXEC_ORIGIN_SHUFFLE)
        return phrase("a shuffle that reads from a lane that has exited or does not exist");
    if (origin->kind == EXEC_ORIGIN_UNMASKED)
        return phrase("a shuffle that reads from lanes outside its mask");
    if (origin->name)
        return phrase("a part of `%s` that nothing has written", origin->name);
    return phrase("%s memory that nothing has written", variety_of(origin));
}

static Phrase headline_of(const ExecOrigin *origin)
{
    if (origin->kind == EXEC_ORIGIN_MEMORY)
        return phrase("use of uninitialised %s memory", variety_of(origin));
    if (origin->kind == EXEC_ORIGIN_UNMASKED)
        return phrase("use of a value shuffled from a lane outside the mask");
    if (origin->kind == EXEC_ORIGIN_SHUFFLE)
        return phrase("use of a value shuffled from a lane that took no part");
    return phrase("use of an uninitialised value");
}

static void on_undefined_use(void *context, const ExecUndefinedUse *use)
{
    Watch *watch = context;
    static const char *const consequences[] = {
        [EXEC_USE_BRANCH] = "decides a branch",
        [EXEC_USE_ADDRESS] = "goes into an address",
        [EXEC_USE_ATOMIC] = "goes into an atomic update",
        [EXEC_USE_PRINT] = "is printed",
        [EXEC_USE_STORE] = "goes into a result in global memory",
    };
    const ExecOrigin *origin = &use->origin;
    const SimLocation used_at = watch_where(watch, use->by.site);
    // An unset variable is first read by some move of the compiler's, on a line that tells nothing.
    const bool has_source = origin->site && origin->kind != EXEC_ORIGIN_REGISTER;
    const SimLocation read_at = has_source ? watch_where(watch, origin->site) : used_at;
    SimFinding *finding = log_add(
        watch->checks->log,
        (FindingKey){.kind = SIM_UNINITIALIZED, .variety = variety_of(origin), .where = read_at});
    if (!finding)
        return;

    finding_headline(finding, "%s in `%s`", headline_of(origin).text, watch->record->kernel);
    const Phrase offset =
        use->has_offset ? phrase(" (at byte %" PRIu64 ")", use->offset) : (Phrase){""};
    finding_detail(finding, "a value from %s%s %s.", name_origin(origin).text, offset.text,
                   consequences[use->use]);
    const Phrase thread = watch_lowest_thread(watch, &use->by);
    if (sim_same_line(read_at, used_at)) {
        finding_site(finding, read_at, "%s uses it", thread.text);
    } else {
        finding_site(finding, read_at, "the value is read here");
        finding_site(finding, used_at, "%s uses it", thread.text);
    }
}

// The undefined bytes of one sort among those exported.
typedef struct {
    uint64_t bytes;
    uint64_t runs;
    uint64_t longest_run;
    uint64_t first;
} Gaps;

static void add_run(Gaps *gaps, uint64_t begin, uint64_t end)
{
    if (gaps->runs++ == 0)
        gaps->first = begin;
    gaps->bytes += end - begin;
    gaps->longest_run = MAX(gaps->longest_run, end - begin);
}

static void find_gaps(const uint8_t *states, ByteRange range, Gaps *unset, Gaps *copied)
{
    for (uint64_t at = range.begin; at < range.end;) {
        const uint8_t state = states[at];
        // Nearly always the whole range is alike.
        const bool is_uniform =
            at == range.begin && memcmp(states + at, states + at + 1, range.end - at - 1) == 0;
        uint64_t end = is_uniform ? range.end : at + 1;
        while (end < range.end && states[end] == state)
            end++;
        if (state != EXEC_BYTE_DEFINED)
            add_run(state == EXEC_BYTE_UNSET ? unset : copied, at, end);
        at = end;
    }
}

static bool matters(const Gaps *gaps, uint64_t total)
{
    const bool is_padding = gaps->bytes < total && gaps->longest_run < PADDING_BYTES &&
                            gaps->runs * STRUCT_BYTES >= total;
    return gaps->bytes > 0 && !is_padding;
}

static void report_copied(Checks *checks, const Export *export, const Gaps *gaps)
{
    ExecOrigin origin = {.kind = EXEC_ORIGIN_MEMORY, .space = PTX_SPACE_GLOBAL};
    SimLocation read_at = {0};
    if (exec_byte_origin(checks->device, export->region->states[gaps->first], &origin))
        read_at = exec_site_location(checks->device, origin.site);
    if (log_blames(checks->log, SIM_RACE, read_at))
        return;
    const FindingKey key = {.kind = SIM_UNINITIALIZED,
                            .variety = variety_of(&origin),
                            .where = read_at.file ? read_at : export->where};
    SimFinding *finding = log_add(checks->log, key);
    if (!finding)
        return;
    const Phrase name = phrase_region(export->region);
    finding_headline(finding, "%s, which reaches %s", headline_of(&origin).text, name.text);
    finding_detail(finding, "%s of %s, the first at byte %" PRIu64 ", came from %s.",
                   phrase_bytes(gaps->bytes).text, name.text, gaps->first,
                   name_origin(&origin).text);
    if (read_at.file)
        finding_site(finding, read_at, "the value is read here");
    finding_site(finding, export->where, "%s", export->action);
}

// The host may well ignore the unset part of a copy, as after a compaction, so that is a note.
static void report_unset(Checks *checks, const Export *export, const Gaps *gaps, uint64_t total)
{
    const FindingKey key = {.kind = SIM_UNINITIALIZED,
                            .variety = "copy",
                            .where = export->where,
                            .is_note = gaps->bytes < total};
    SimFinding *finding = key.is_note && export->has_padding ? NULL : log_add(checks->log, key);
    if (!finding)
        return;
    finding_headline(finding, "uninitialised device memory is copied to the host");
    finding_detail(finding,
                   "nothing has written %" PRIu64 " of the %s copied from %s, the first at byte "
                   "%" PRIu64 ".",
                   gaps->bytes, phrase_bytes(total).text, phrase_region(export->region).text,
                   gaps->first);
    finding_site(finding, export->where, "%s", export->action);
    finding_site(finding, buffer_of(export->region)->allocated_at, "allocated here");
}

void undefined_check_export(Checks *checks, const Export *export)
{
    Gaps unset = {0};
    Gaps copied = {0};
    uint64_t total = 0;
    for (guint i = 0; i < export->ranges->len; i++) {
        const ByteRange range = g_array_index(export->ranges, ByteRange, i);
        find_gaps(export->region->states, range, &unset, &copied);
        total += range.end - range.begin;
    }
    if (matters(&copied, total))
        report_copied(checks, export, &copied);
    else if (!export->may_be_unset && matters(&unset, total))
        report_unset(checks, export, &unset, total);
}

ExecObserver undefined_observer(Watch *watch)
{
    return (ExecObserver){.context = watch, .undefined_use = on_undefined_use};
}
