// Sees the host touch memory that a stream is still using, by closing its pages in the child.
//
// A fault on bytes that merely share a page with such memory opens the page until the next call,
// which then looks for what the host changed meanwhile.
#include "sim/card/memory/guards.h"

#include "sim/card/memory/causes.h"
#include "sim/check/buffer.h"

#include <inttypes.h>
#include <sys/mman.h>

// A fault on an open page is excused this often, since other threads may have faulted there too.
enum { MAX_FAULT_REPEATS = 256 };

typedef enum { PAGE_OPEN, PAGE_READ_ONLY, PAGE_CLOSED } PageAccess;

typedef struct {
    uint64_t address;
    uint64_t count;
} Pages;

typedef struct {
    uint32_t holds[2];  // by the pending ranges that read it, and that write it
    PageAccess present; // in the child
} Page;

// A page that was opened although a stream is using part of it.
typedef struct {
    SimLocation where; // the host's write that opened it
    ByteRange bytes;
    uint8_t before[];
} OpenedPage;

typedef struct GuardedPages {
    Guards *guards;
    Backlog pending[2]; // the uses that read, and that write, as far as the host can know
    GArray *stale;      // ranges of pages whose access may have to change
    GPtrArray *opened;  // of OpenedPage, since the last update
    GList link;         // in the guards' queue, while there are any
    Page pages[];
} GuardedPages;

// The first and last pages of registered memory hold other things too, and are left alone.
static Pages guardable_pages(const Allocation *allocation)
{
    const ExecRegion *region = allocation->region;
    const Mapping *mapping = &allocation->mapping;
    const uint64_t size = page_bytes();
    const uint64_t first = (region->base + size - 1) / size;
    const uint64_t end =
        (region->base + (mapping->size ? mapping->size - mapping->spare : region->size)) / size;
    return (Pages){first * size, end > first ? end - first : 0};
}

// The numbers of the guardable pages that these bytes of the region touch.
static ByteRange pages_of(const Allocation *allocation, ByteRange bytes)
{
    const Pages pages = guardable_pages(allocation);
    const uint64_t size = page_bytes();
    const uint64_t skipped = pages.address - allocation->region->base;
    return (ByteRange){(MAX(bytes.begin, skipped) - skipped) / size,
                       MIN((MAX(bytes.end, skipped) - skipped + size - 1) / size, pages.count)};
}

// NULL if the allocation has no page to guard, or the machine no room.
static GuardedPages *guard(Guards *guards, Allocation *allocation)
{
    const ExecRegion *region = allocation->region;
    const uint64_t count =
        region->is_adopted && region->bytes ? guardable_pages(allocation).count : 0;
    const uint64_t size = sizeof(GuardedPages) + count * sizeof(Page);
    if (!allocation->guarded && count > 0 && room_take(region->room, size)) {
        GuardedPages *guarded = allocation->guarded = g_malloc0(size);
        guarded->pending[false] = guarded->pending[true] =
            (Backlog){.timeline = guards->timeline, .room = region->room};
        guarded->guards = guards;
        guarded->stale = g_array_new(false, false, sizeof(ByteRange));
        guarded->opened = g_ptr_array_new_with_free_func(g_free);
        guarded->link.data = allocation;
    }
    return allocation->guarded;
}

void guards_forget(Allocation *allocation)
{
    GuardedPages *guarded = allocation->guarded;
    if (!guarded)
        return;
    if (guarded->stale->len > 0)
        g_queue_unlink(&guarded->guards->stale, &guarded->link);
    g_array_unref(guarded->stale);
    g_ptr_array_unref(guarded->opened);
    g_free(guarded);
}

static void mark_stale(Allocation *allocation, uint64_t first, uint64_t end)
{
    GuardedPages *guarded = allocation->guarded;
    if (guarded->stale->len == 0)
        g_queue_push_tail_link(&guarded->guards->stale, &guarded->link);
    ranges_append(guarded->stale, first, end);
}

void guards_protect_input(Guards *guards, Allocation *allocation)
{
    if (guard(guards, allocation))
        mark_stale(allocation, 0, guardable_pages(allocation).count);
}

static void count_holds(const Use *use, int change)
{
    Allocation *allocation = use->allocation;
    for (guint i = 0; i < use->ranges->len; i++) {
        const ByteRange pages = pages_of(allocation, g_array_index(use->ranges, ByteRange, i));
        for (uint64_t page = pages.begin; page < pages.end; page++) {
            uint32_t *holds = &allocation->guarded->pages[page].holds[use_writes(use)];
            const bool was_free = *holds == 0;
            *holds += (uint32_t)change;
            if (was_free || *holds == 0)
                mark_stale(allocation, page, page + 1);
        }
    }
}

void guards_release(void *data)
{
    Use *use = data;
    if (!use->guarded.owner)
        return;
    reminder_cancel(&use->told);
    backlog_remove(&use->allocation->guarded->pending[use_writes(use)], &use->guarded);
    use->guarded.owner = NULL;
    count_holds(use, -1);
}

void guards_hold(Guards *guards, Use *use)
{
    Timeline *timeline = guards->timeline;
    GuardedPages *guarded = guard(guards, use->allocation);
    if (!guarded || timeline_host_knows(timeline, NEWS_TOLD, use->by.moment))
        return;
    use->guarded = (BacklogItem){.owner = use, .moment = use->by.moment, .ranges = use->ranges};
    use->told = (Reminder){.ring = guards_release, .context = use};
    backlog_add(&guarded->pending[use_writes(use)], &use->guarded, use->by.stream);
    timeline_remind(timeline, NEWS_TOLD, use->by.moment, &use->told);
    count_holds(use, 1);
}

static void order_access(Allocation *allocation, uint64_t first, uint64_t end, PageAccess access)
{
    static const uint32_t protections[] = {[PAGE_OPEN] = PROT_READ | PROT_WRITE,
                                           [PAGE_READ_ONLY] = PROT_READ,
                                           [PAGE_CLOSED] = PROT_NONE};
    const Pages pages = guardable_pages(allocation);
    // A spare page goes with the last, so that Linux can keep like neighbours as one mapping.
    const uint64_t spare = end == pages.count ? allocation->mapping.spare : 0;
    const LinkOrder order = {LINK_SET_ACCESS, protections[access],
                             pages.address + first * page_bytes(),
                             (end - first) * page_bytes() + spare};
    link_order(allocation->guarded->guards->link, order, NULL, -1);
}

static PageAccess wanted_access(const Allocation *allocation, uint64_t number, PageAccess most)
{
    const Page *page = &allocation->guarded->pages[number];
    if (page->holds[true])
        return most;
    const bool is_read = page->holds[false] || buffer_of(allocation->region)->is_read_only;
    return is_read ? MIN(most, PAGE_READ_ONLY) : PAGE_OPEN;
}

// Gives the pages the access that they should have, but closes none further than `most`.
static void change_access(Allocation *allocation, ByteRange numbers, PageAccess most)
{
    Page *pages = allocation->guarded->pages;
    for (uint64_t page = numbers.begin; page < numbers.end;) {
        const uint64_t first = page;
        const PageAccess access = wanted_access(allocation, first, most);
        bool differs = false;
        for (; page < numbers.end && wanted_access(allocation, page, most) == access; page++) {
            differs |= pages[page].present != access;
            pages[page].present = access;
        }
        if (differs)
            order_access(allocation, first, page, access);
    }
}

static int compare_beginnings(const void *first, const void *second)
{
    const uint64_t a = ((const ByteRange *)first)->begin;
    const uint64_t b = ((const ByteRange *)second)->begin;
    return (a > b) - (a < b);
}

// In order of address, so that the child's mapping is not split more than it has to be.
static void update_allocation(Allocation *allocation)
{
    GArray *stale = allocation->guarded->stale;
    g_array_sort(stale, compare_beginnings);
    for (guint i = 0; i < stale->len;) {
        ByteRange run = g_array_index(stale, ByteRange, i);
        for (; i < stale->len && g_array_index(stale, ByteRange, i).begin <= run.end; i++)
            run.end = MAX(run.end, g_array_index(stale, ByteRange, i).end);
        change_access(allocation, run, PAGE_CLOSED);
    }
    g_array_set_size(stale, 0);
    g_ptr_array_set_size(allocation->guarded->opened, 0);
}

void guards_update(Guards *guards)
{
    guards->fault_repeats = 0;
    for (const GList *link; (link = g_queue_pop_head_link(&guards->stale));)
        update_allocation(link->data);
}

void guards_open(Allocation *allocation, ByteRange bytes)
{
    const ByteRange pages = pages_of(allocation, bytes);
    if (!allocation->guarded || pages.begin >= pages.end)
        return;
    change_access(allocation, pages, PAGE_OPEN);
    mark_stale(allocation, pages.begin, pages.end);
}

static void report_race(const Allocation *allocation, const Use *use, uint64_t offset,
                        SimLocation where)
{
    SimFinding *finding = log_add(allocation->guarded->guards->log,
                                  (FindingKey){SIM_RACE, "stream", where, use->by.where, false});
    if (!finding)
        return;
    const Phrase name = phrase_region(allocation->region);
    const char *verb = use_writes(use) ? "uses" : "changes";
    finding_headline(finding, "race between the host and a stream on %s", name.text);
    finding_detail(finding, "the host %s byte %" PRIu64 " of %s without having waited for `%s`.",
                   verb, offset, name.text, use->by.name);
    explain_missing_wait(finding, allocation->guarded->guards->timeline, &use->by, NULL);
    finding_site(finding, where, "the host %s it", verb);
    finding_site(finding, use->by.where, "%s", use_action(use).text);
}

static void report_input_modified(const Allocation *allocation, uint64_t offset, SimLocation where)
{
    SimFinding *finding = log_add(allocation->guarded->guards->log,
                                  (FindingKey){.kind = SIM_INPUT_MODIFIED, .where = where});
    if (!finding)
        return;
    const Phrase name = phrase_region(allocation->region);
    finding_headline(finding, "host code writes to the input %s", name.text);
    finding_detail(finding, "it overwrites byte %" PRIu64 " of %s, which must not change.", offset,
                   name.text);
    finding_site(finding, where, "the host writes");
}

// Releases the uses that it reports, and returns whether there were any.
static bool report_races(Allocation *allocation, ByteRange range, bool is_write, SimLocation where)
{
    g_autoptr(GArray) bytes = ranges_create(range.begin, range.end);
    g_autoptr(GPtrArray) rivals = g_ptr_array_new();
    for (int writes = !is_write; writes <= true; writes++) {
        Backlog *pending = &allocation->guarded->pending[writes];
        for (const BacklogItem *item; (item = backlog_find(pending, bytes, NULL));) {
            g_ptr_array_add(rivals, item->owner);
            guards_release(item->owner);
        }
    }
    g_ptr_array_sort(rivals, use_compare_ages);
    for (guint i = 0; i < rivals->len; i++) {
        const Use *use = g_ptr_array_index(rivals, i);
        report_race(allocation, use, ranges_overlap(use->ranges, bytes).begin, where);
    }
    return rivals->len > 0;
}

// Only pinned and managed memory is mapped here too, and it starts on a page.
static void remember_page(Allocation *allocation, uint64_t page, SimLocation where)
{
    const ExecRegion *region = allocation->region;
    const ByteRange bytes = {page * page_bytes(), MIN((page + 1) * page_bytes(), region->size)};
    if (allocation->place == PLACE_REGISTERED || bytes.begin >= bytes.end)
        return;
    OpenedPage *opened = g_malloc(sizeof *opened + bytes.end - bytes.begin);
    *opened = (OpenedPage){where, bytes};
    memcpy(opened->before, region->bytes + bytes.begin, bytes.end - bytes.begin);
    g_ptr_array_add(allocation->guarded->opened, opened);
}

static void report_changes(Allocation *allocation, const OpenedPage *opened)
{
    const uint8_t *now = allocation->region->bytes;
    for (uint64_t at = opened->bytes.begin; at < opened->bytes.end; at++) {
        const uint64_t first = at;
        while (at < opened->bytes.end && now[at] != opened->before[at - opened->bytes.begin])
            at++;
        if (at > first)
            report_races(allocation, (ByteRange){first, at}, true, opened->where);
    }
}

void guards_check_opened(Guards *guards)
{
    for (const GList *link = guards->stale.head; link; link = link->next) {
        Allocation *allocation = link->data;
        for (guint i = 0; i < allocation->guarded->opened->len; i++)
            report_changes(allocation, g_ptr_array_index(allocation->guarded->opened, i));
    }
}

// A fault on a closed page may be a read. Opening it for reading first tells the two apart.
static void judge_fault(Allocation *allocation, uint64_t page, uint64_t offset, SimLocation where)
{
    PageAccess *present = &allocation->guarded->pages[page].present;
    const bool is_write = *present == PAGE_READ_ONLY;
    if (is_write && buffer_of(allocation->region)->is_read_only) {
        report_input_modified(allocation, offset, where);
        guards_open(allocation, (ByteRange){0, allocation->region->size + 1});
    } else if (report_races(allocation, (ByteRange){offset, offset + 1}, is_write, where)) {
        guards_update(allocation->guarded->guards);
    } else {
        if (is_write)
            remember_page(allocation, page, where);
        order_access(allocation, page, page + 1, --*present);
        mark_stale(allocation, page, page + 1);
    }
}

bool guards_excuse_fault(Guards *guards, uint64_t address, SimLocation where)
{
    const uint64_t number = address / page_bytes();
    const ExecRegion *region = exec_memory_find(guards->memory, number * page_bytes());
    Allocation *allocation = region ? region->owner : NULL;
    if (!allocation || allocation->place == PLACE_DEVICE)
        return false;
    const Pages pages = guardable_pages(allocation);
    const uint64_t page = (address - pages.address) / page_bytes();
    if (page >= pages.count)
        return false;
    // The child gets orders only in answer to a request, so this fault may be from before the
    // page's access last changed. If it is not, it will come again.
    if (guards->link->has_unheard_orders)
        return true;
    if (allocation->guarded && allocation->guarded->pages[page].present != PAGE_OPEN) {
        judge_fault(allocation, page, address - allocation->region->base, where);
        return true;
    }
    if (!allocation->region->bytes)
        mapping_fill_blank(guards->link, &allocation->mapping, address);
    guards->fault_repeats = number == guards->last_fault_page ? guards->fault_repeats + 1 : 0;
    guards->last_fault_page = number;
    return guards->fault_repeats < MAX_FAULT_REPEATS;
}
