// A block's pages go when it ends. Those of global memory push one another out.
#include "sim/check/async/pages.h"

enum { GLOBAL_PAGE_BITS = 12, GLOBAL_PAGES = 1 << GLOBAL_PAGE_BITS };

static size_t page_count(const ExecRegion *region)
{
    return region->size / CLAIM_PAGE_BYTES + 1;
}

static uint64_t page_address(const ExecRegion *region, uint64_t offset)
{
    return region->base + offset - offset % CLAIM_PAGE_BYTES;
}

static ClaimPage *global_page(const Async *async, uint64_t address)
{
    return &async->global_pages[address * UINT64_C(0x9e3779b97f4a7c15) >> (64 - GLOBAL_PAGE_BITS)];
}

static void clear_page(ClaimPage *page)
{
    g_free(page->writers);
    g_free(page->stores);
    for (size_t i = 0; i < CLAIM_READERS; i++)
        g_free(page->readers[i]);
}

ClaimPage *pages_find(const Async *async, const ExecRegion *region, uint64_t offset)
{
    if (region->space != PTX_SPACE_SHARED) {
        ClaimPage *page =
            async->global_pages ? global_page(async, page_address(region, offset)) : NULL;
        return page && page->address == page_address(region, offset) ? page : NULL;
    }
    const ExecBlock *block = exec_block_of(region);
    ClaimPage *const *arrays = async_block(async, block)->pages;
    ClaimPage *pages = arrays ? arrays[region - block->shared] : NULL;
    return pages ? &pages[offset / CLAIM_PAGE_BYTES] : NULL;
}

ClaimPage *pages_make(Async *async, const ExecRegion *region, uint64_t offset)
{
    ClaimPage *page = pages_find(async, region, offset);
    if (page)
        return page;
    if (region->space != PTX_SPACE_SHARED) {
        if (!async->global_pages)
            async->global_pages = g_new0(ClaimPage, GLOBAL_PAGES);
        page = global_page(async, page_address(region, offset));
        clear_page(page);
        *page = (ClaimPage){.address = page_address(region, offset)};
        return page;
    }
    AsyncBlock *block = async_block(async, exec_block_of(region));
    if (!block->pages)
        block->pages = g_new0(ClaimPage *, block->seen->shared_count);
    block->pages[region - block->seen->shared] = g_new0(ClaimPage, page_count(region));
    return pages_find(async, region, offset);
}

static void free_pages(ClaimPage *pages, size_t count)
{
    for (size_t i = 0; pages && i < count; i++)
        clear_page(&pages[i]);
    g_free(pages);
}

void pages_free_shared(AsyncBlock *block)
{
    for (size_t i = 0; block->pages && i < block->seen->shared_count; i++)
        free_pages(block->pages[i], page_count(&block->seen->shared[i]));
    g_free(block->pages);
}

void pages_free_global(Async *async)
{
    free_pages(async->global_pages, GLOBAL_PAGES);
}
