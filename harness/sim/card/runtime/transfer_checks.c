// Checks a transfer's pointers, sizes and direction before any byte moves.
#include "sim/card/runtime/transfer_checks.h"

#include "sim/card/memory/allocations.h"
#include "sim/check/buffer.h"

#include <inttypes.h>

// From the first byte to past the last; false if that overflows or the slices overlap.
static bool find_span(const Transfer *transfer, const TransferSide *side, uint64_t *span)
{
    uint64_t slice = 0;
    return !__builtin_mul_overflow(transfer->height - 1, side->pitch, &slice) &&
           !__builtin_add_overflow(slice, transfer->width, &slice) &&
           (transfer->depth == 1 || slice <= side->slice_pitch) &&
           !__builtin_mul_overflow(transfer->depth - 1, side->slice_pitch, span) &&
           !__builtin_add_overflow(*span, slice, span);
}

static void report_overrun(Call *call, const char *verb, ExecRegion *region, uint64_t address,
                           uint64_t span)
{
    SimFinding *finding = call_finding(call, cudaErrorInvalidValue, SIM_OUT_OF_BOUNDS,
                                       region->is_freed ? "freed" : "copy");
    if (!finding)
        return;
    const Phrase name = phrase_region(region);
    if (region->is_freed) {
        finding_headline(finding, "`%s` uses freed memory", call->name);
        finding_detail(finding, "it would %s %s, which has been freed, and so fails.", verb,
                       name.text);
        const SimLocation *freed_at =
            g_hash_table_lookup(call->card->checks.freed_at, (void *)region->base);
        if (freed_at)
            finding_site(finding, *freed_at, "freed here");
        return;
    }
    finding_headline(finding, "`%s` goes outside %s", call->name, name.text);
    finding_detail(finding,
                   "it would %s %s from byte %" PRId64 " of %s, whose size is %s, and so fails "
                   "with cudaErrorInvalidValue.",
                   verb, phrase_bytes(span).text, (int64_t)(address - region->base), name.text,
                   phrase_bytes(region->size).text);
    finding_site(finding, buffer_of(region)->allocated_at, "allocated here");
}

bool transfer_check_side(Call *call, const Transfer *transfer, TransferSide *side)
{
    const bool is_destination = side == &transfer->to;
    uint64_t span;
    if (!side->address) {
        call_fail(call, cudaErrorInvalidValue, "its %s is a null pointer",
                  is_destination ? "destination" : "source");
        return false;
    }
    if (!find_span(transfer, side, &span)) {
        call_fail(call, cudaErrorInvalidValue, "its extent does not fit its pitches");
        return false;
    }
    side->allocation = allocation_at(call->card->allocations, side->address);
    ExecRegion *region = side->allocation ? side->allocation->region
                                          : allocation_near(call->card->allocations, side->address);
    if (!region || (side->allocation && span <= region->base + region->size - side->address))
        return true;
    report_overrun(call, is_destination ? "write" : "read", region, side->address, span);
    return false;
}

static void report_direction(Call *call, cudaError_t status, uint64_t direction, const char *side,
                             const char *truth)
{
    static const char *const names[] = {[cudaMemcpyHostToHost] = "cudaMemcpyHostToHost",
                                        [cudaMemcpyHostToDevice] = "cudaMemcpyHostToDevice",
                                        [cudaMemcpyDeviceToHost] = "cudaMemcpyDeviceToHost",
                                        [cudaMemcpyDeviceToDevice] = "cudaMemcpyDeviceToDevice"};
    SimFinding *finding = call_finding(call, status, SIM_API_ERROR, "direction");
    if (!finding)
        return;
    finding_headline(finding, "`%s` is given the wrong direction", call->name);
    finding_detail(finding, "it says %s, but its %s is %s memory.", names[direction], side, truth);
    finding_detail(finding, status ? "it fails with cudaErrorInvalidValue."
                                   : "what happens then is undefined, though a card may copy.");
}

cudaError_t transfer_check_direction(Call *call, const Transfer *transfer, uint64_t direction)
{
    if (direction == cudaMemcpyDefault)
        return cudaSuccess;
    const struct {
        const char *name;
        const Allocation *allocation;
        bool is_said_on_device;
    } sides[] = {
        {"destination", transfer->to.allocation,
         direction == cudaMemcpyHostToDevice || direction == cudaMemcpyDeviceToDevice},
        {"source", transfer->from.allocation,
         direction == cudaMemcpyDeviceToHost || direction == cudaMemcpyDeviceToDevice},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        if (sides[i].is_said_on_device && !sides[i].allocation) {
            report_direction(call, cudaErrorInvalidValue, direction, sides[i].name, "host");
            return cudaErrorInvalidValue;
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++)
        if (!sides[i].is_said_on_device && sides[i].allocation &&
            sides[i].allocation->place == PLACE_DEVICE)
            report_direction(call, cudaSuccess, direction, sides[i].name, "device");
    return cudaSuccess;
}
