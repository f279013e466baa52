// Sees the host touch memory that a stream is still using, by closing its pages in the child.
//
// A fault on bytes that merely share a page with such memory opens the page until the next call.
#include "sim/card/state.h"

#include <sys/mman.h>
#include <unistd.h>

// A fault on an open page is excused this often, since other threads may have faulted there too.
enum { MAX_FAULT_REPEATS = 256 };

typedef enum { PAGE_OPEN, PAGE_READ_ONLY, PAGE_CLOSED } PageAccess;

typedef struct {
    uint64_t address;
    uint64_t count;
} Pages;

uint64_t page_bytes(void)
{
    return (uint64_t)sysconf(_SC_PAGESIZE);
}

// The first and last pages of registered memory hold other things too, and are left alone.
static Pages guardable_pages(const Allocation *allocation)
{
    const ExecRegion *region = allocation->region;
    const uint64_t size = page_bytes();
    const uint64_t first = (region->base + size - 1) / size;
    const uint64_t end = (region->base + allocation->mapping_size) / size;
    return (Pages){first * size, end > first ? end - first : 0};
}

static bool is_pending(const Allocation *allocation, const Use *use)
{
    return !use->is_reported && !clock_covers(allocation->card->timeline.told, use->by.moment);
}

static void order_access(Allocation *allocation, uint64_t first, uint64_t end, PageAccess access)
{
    static const uint32_t protections[] = {[PAGE_OPEN] = PROT_READ | PROT_WRITE,
                                           [PAGE_READ_ONLY] = PROT_READ,
                                           [PAGE_CLOSED] = PROT_NONE};
    const LinkOrder order = {LINK_SET_ACCESS, protections[access],
                             guardable_pages(allocation).address + first * page_bytes(),
                             (end - first) * page_bytes()};
    link_order(&allocation->card->link, order, NULL, -1);
}

// Takes `wanted`.
static void change_access(Allocation *allocation, uint8_t *wanted, uint64_t count)
{
    g_autofree uint8_t *present = allocation->page_access;
    for (uint64_t page = 0; page < count;) {
        const uint64_t first = page++;
        if (wanted[first] == (present ? present[first] : PAGE_OPEN))
            continue;
        while (page < count && wanted[page] == wanted[first])
            page++;
        order_access(allocation, first, page, wanted[first]);
    }
    allocation->page_access = wanted;
}

static void restrict_pages(const Allocation *allocation, const Use *use, Pages pages,
                           uint8_t *wanted)
{
    const uint8_t access = use_writes(use) ? PAGE_CLOSED : PAGE_READ_ONLY;
    const uint64_t size = page_bytes();
    const uint64_t skipped = pages.address - allocation->region->base;
    for (guint i = 0; i < use->ranges->len; i++) {
        const ByteRange range = g_array_index(use->ranges, ByteRange, i);
        for (uint64_t page = (MAX(range.begin, skipped) - skipped) / size;
             page < pages.count && skipped + page * size < range.end; page++)
            wanted[page] = MAX(wanted[page], access);
    }
}

static void update_allocation(Allocation *allocation)
{
    const Pages pages = guardable_pages(allocation);
    const bool is_input = buffer_of(allocation->region)->is_read_only;
    allocation->guards_are_stale = false;
    if (pages.count == 0 || (!allocation->uses && !allocation->page_access && !is_input))
        return;
    uint8_t *wanted = g_malloc(pages.count);
    memset(wanted, is_input ? PAGE_READ_ONLY : PAGE_OPEN, pages.count);
    for (guint i = 0; allocation->uses && i < allocation->uses->len; i++) {
        const Use *use = g_ptr_array_index(allocation->uses, i);
        if (is_pending(allocation, use))
            restrict_pages(allocation, use, pages, wanted);
    }
    change_access(allocation, wanted, pages.count);
}

void guards_update(SimCard *card)
{
    const bool host_has_waited = card->guarded_changes != card->timeline.changes;
    card->guarded_changes = card->timeline.changes;
    card->fault_repeats = 0;
    for (guint i = 0; i < card->host_visible->len; i++) {
        Allocation *allocation = g_ptr_array_index(card->host_visible, i);
        if (host_has_waited || allocation->guards_are_stale || !allocation->page_access)
            update_allocation(allocation);
    }
}

void guards_open(Allocation *allocation)
{
    const uint64_t count = guardable_pages(allocation).count;
    if (allocation->page_access)
        change_access(allocation, g_malloc0(count), count);
    allocation->guards_are_stale = true;
}

static bool use_holds(const Use *use, uint64_t offset)
{
    for (guint i = 0; i < use->ranges->len; i++) {
        const ByteRange range = g_array_index(use->ranges, ByteRange, i);
        if (range.begin <= offset && offset < range.end)
            return true;
    }
    return false;
}

static void report_race(const Allocation *allocation, const Use *use, uint64_t offset,
                        SimLocation where)
{
    SimFinding *finding = log_add(allocation->card->checks.log,
                                  (FindingKey){SIM_RACE, "stream", where, use->by.where, false});
    if (!finding)
        return;
    const Phrase name = phrase_region(allocation->region);
    const char *verb = use_writes(use) ? "uses" : "changes";
    finding_headline(finding, "race between the host and a stream on %s", name.text);
    finding_detail(finding, "the host %s byte %" PRIu64 " of %s without having waited for `%s`.",
                   verb, offset, name.text, use->by.name);
    finding_site(finding, where, "the host %s it", verb);
    finding_site(finding, use->by.where, "%s", use_action(use).text);
}

static void report_input_modified(const Allocation *allocation, uint64_t offset, SimLocation where)
{
    SimFinding *finding = log_add(allocation->card->checks.log,
                                  (FindingKey){.kind = SIM_INPUT_MODIFIED, .where = where});
    if (!finding)
        return;
    const Phrase name = phrase_region(allocation->region);
    finding_headline(finding, "host code writes to the input %s", name.text);
    finding_detail(finding, "it overwrites byte %" PRIu64 " of %s, which must not change.", offset,
                   name.text);
    finding_site(finding, where, "the host writes");
}

// A fault on a closed page may be a read. Opening it for reading first tells the two apart.
static void judge_fault(Allocation *allocation, uint64_t page, uint64_t offset, SimLocation where)
{
    const bool is_write = allocation->page_access[page] == PAGE_READ_ONLY;
    if (is_write && buffer_of(allocation->region)->is_read_only) {
        report_input_modified(allocation, offset, where);
        guards_open(allocation);
        return;
    }
    bool is_race = false;
    for (guint i = 0; allocation->uses && i < allocation->uses->len; i++) {
        Use *use = g_ptr_array_index(allocation->uses, i);
        if (is_pending(allocation, use) && (is_write || use_writes(use)) &&
            use_holds(use, offset)) {
            report_race(allocation, use, offset, where);
            use->is_reported = is_race = true;
        }
    }
    if (is_race) {
        update_allocation(allocation);
        return;
    }
    order_access(allocation, page, page + 1, --allocation->page_access[page]);
    allocation->guards_are_stale = true;
}

bool guards_excuse_fault(SimCard *card, uint64_t address, SimLocation where)
{
    for (guint i = 0; i < card->host_visible->len; i++) {
        Allocation *allocation = g_ptr_array_index(card->host_visible, i);
        const Pages pages = guardable_pages(allocation);
        const uint64_t page = (address - pages.address) / page_bytes();
        if (page >= pages.count)
            continue;
        // The child gets orders only in answer to a request, so this fault may be from before the
        // page's access last changed. If it is not, it will come again.
        if (card->link.has_unheard_orders)
            return true;
        if (allocation->page_access && allocation->page_access[page] != PAGE_OPEN) {
            judge_fault(allocation, page, address - allocation->region->base, where);
            return true;
        }
        const uint64_t number = address / page_bytes();
        card->fault_repeats = number == card->last_fault_page ? card->fault_repeats + 1 : 0;
        card->last_fault_page = number;
        return card->fault_repeats < MAX_FAULT_REPEATS;
    }
    return false;
}
