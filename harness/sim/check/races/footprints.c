// Gathers each page's runs and stamps into a bit for each byte, and reads the ranges off those.
#include "sim/check/races/footprints.h"

enum { WORD_BITS = 64, PAGE_WORDS = SHADOW_PAGE_BYTES / WORD_BITS };

typedef struct {
    uint64_t words[PAGE_WORDS];
} PageBytes;

static void add_bytes(PageBytes *bytes, uint32_t begin, uint32_t end)
{
    for (uint32_t word = begin / WORD_BITS; word * WORD_BITS < end; word++) {
        const uint32_t base = word * WORD_BITS;
        bytes->words[word] |=
            bits_between(MAX(begin, base) - base, MIN(end, base + WORD_BITS) - base - 1);
    }
}

static void add_run(PageBytes *bytes, const Run *run)
{
    if (run->stride <= run->size) {
        add_bytes(bytes, run->offset, run_end(run));
        return;
    }
    for (uint32_t at = run->offset; at < run_end(run); at += run->stride)
        add_bytes(bytes, at, at + run->size);
}

static void add_plane(PageBytes *bytes, const Stamp *plane, uint32_t cell_shift)
{
    const uint64_t cell_bits = bits_between(0, (1U << cell_shift) - 1);
    for (uint32_t at = 0; at < SHADOW_PAGE_BYTES; at += 1U << cell_shift)
        bytes->words[at / WORD_BITS] |= plane[at >> cell_shift] ? cell_bits << at % WORD_BITS : 0;
}

static void append_ranges(GArray *ranges, const PageBytes *bytes, uint64_t base, Room *room)
{
    for (size_t word = 0; word < PAGE_WORDS; word++, base += WORD_BITS) {
        for (uint64_t rest = bytes->words[word]; rest;) {
            // Adding the lowest bit carries through the lowest stretch of ones.
            const uint64_t carried = rest + (rest & -rest);
            const guint count = ranges->len;
            ranges_append(ranges, base + (uint64_t)__builtin_ctzll(rest),
                          base + (uint64_t)(carried ? __builtin_ctzll(carried) : WORD_BITS));
            if (ranges->len > count)
                room_take_entry(room, count, sizeof(ByteRange));
            rest &= carried;
        }
    }
}

static void add_page(GArray *const ranges[], const ShadowPage *page, uint64_t base, Room *room)
{
    PageBytes bytes[ACCESS_CLASSES] = {0};
    for (uint32_t i = 0; i < page->run_count; i++)
        add_run(&bytes[page->runs[i].is_write ? PLAIN_WRITE : PLAIN_READ], &page->runs[i]);
    for (Role role = 0; page->stamps && role < ROLE_COUNT; role++)
        if (page->stamps->planes[role][0])
            add_plane(&bytes[role_class(role)], page->stamps->planes[role][0], page->cell_shift);
    for (AccessClass class = PLAIN_READ; class < ACCESS_CLASSES; class++)
        append_ranges(ranges[class], &bytes[class], base, room);
}

// The page has an access of this class.
static ExecSite site_in(const ShadowPage *page, AccessClass class)
{
    for (uint32_t i = 0; i < page->run_count; i++)
        if (class == (page->runs[i].is_write ? PLAIN_WRITE : PLAIN_READ))
            return stamp_site(page->runs[i].first);
    for (Role role = 0; role < ROLE_COUNT; role++)
        for (uint32_t cell = 0; role_class(role) == class && page->stamps->planes[role][0] &&
                                cell < (uint32_t)SHADOW_PAGE_BYTES >> page->cell_shift;
             cell++)
            if (shadow_stamp(page, role, 0, cell))
                return stamp_site(shadow_stamp(page, role, 0, cell));
    return 0;
}

void footprints_add(GArray *footprints, const Shadow *shadow)
{
    GArray *ranges[ACCESS_CLASSES];
    for (AccessClass class = PLAIN_READ; class < ACCESS_CLASSES; class++)
        ranges[class] = g_array_new(false, false, sizeof(ByteRange));
    for (uint64_t number = 0; number < shadow->page_count && !shadow->room->error; number++) {
        const ShadowPage *page = shadow_find_page(shadow, number);
        if (page)
            add_page(ranges, page, number * SHADOW_PAGE_BYTES, shadow->room);
        else if (!shadow->tables[number / SHADOW_TABLE_PAGES])
            number += SHADOW_TABLE_PAGES - 1;
    }
    for (AccessClass class = PLAIN_READ; class < ACCESS_CLASSES; class++) {
        if (ranges[class]->len == 0) {
            g_array_unref(ranges[class]);
            continue;
        }
        const uint64_t first = g_array_index(ranges[class], ByteRange, 0).begin;
        const Footprint footprint = {
            shadow->region, class, ranges[class], shadow->signals_host,
            site_in(shadow_find_page(shadow, first / SHADOW_PAGE_BYTES), class)};
        g_array_append_val(footprints, footprint);
    }
}
