// Each reason is a wait that the code has, or seems to have, and that does not do what it seems to.
#include "sim/card/memory/causes.h"

#include "sim/check/log.h"

static bool is_apart_from_default(const Stream *stream, const Stream *other)
{
    return stream->id == 0 && !other->is_blocking;
}

void explain_missing_wait(SimFinding *finding, const Timeline *timeline, const Operation *earlier,
                          const Stream *waiter)
{
    const EventWait *wait = waiter ? &waiter->event_wait : &timeline->event_wait;
    if (wait->is_empty)
        finding_detail(finding,
                       "the wait on line %u waits for nothing, since its event had not been "
                       "recorded yet.",
                       wait->where.line);
    else if (earlier->why_late)
        finding_detail(finding, "%s", earlier->why_late);
    else if (wait->where.file && wait->recorded.stream == earlier->moment.stream)
        finding_detail(finding,
                       "the wait on line %u covers only what came before its event's record on "
                       "line %u, and `%s` came after.",
                       wait->where.line, wait->recorded_at.line, earlier->name);

    if (waiter && (is_apart_from_default(waiter, earlier->stream) ||
                   is_apart_from_default(earlier->stream, waiter)))
        finding_detail(finding,
                       "a non-blocking stream and the default stream do not wait for each other.");
}
