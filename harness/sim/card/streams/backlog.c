// A backlog is an interval tree, balanced as a treap, with a node for each range of each item.
//
// A search that finds a whole subtree ordered before its stream leaves a cover there: a moment that
// they all come before. A later search that follows the cover skips the subtree.
#include "sim/card/streams/backlog.h"

struct BacklogNode {
    ByteRange range;
    BacklogItem *item;
    BacklogNode *children[2];
    // Of the subtree.
    ByteRange hull;
    uint64_t newest;
    Moment cover; // number 0 for none
};

typedef struct {
    Timeline *timeline;
    const GArray *ranges;
    const Stream *stream;
    BacklogItem *found;
} Search;

static ByteRange overlap_with(const GArray *ranges, ByteRange range)
{
    guint low = 0;
    for (guint high = ranges->len; low < high;) {
        const guint middle = low + (high - low) / 2;
        if (g_array_index(ranges, ByteRange, middle).end <= range.begin)
            low = middle + 1;
        else
            high = middle;
    }
    const ByteRange next =
        low < ranges->len ? g_array_index(ranges, ByteRange, low) : (ByteRange){0};
    return (ByteRange){MAX(next.begin, range.begin), MIN(next.end, range.end)};
}

static bool meets(const GArray *ranges, ByteRange range)
{
    const ByteRange overlap = overlap_with(ranges, range);
    return overlap.begin < overlap.end;
}

ByteRange ranges_overlap(const GArray *ranges, const GArray *others)
{
    for (guint i = 0; i < ranges->len; i++)
        if (meets(others, g_array_index(ranges, ByteRange, i)))
            return overlap_with(others, g_array_index(ranges, ByteRange, i));
    return (ByteRange){0};
}

// A hash of the key stands for a random number, so that every run builds the same tree.
static uint64_t priority_of(const BacklogNode *node)
{
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t bits = node->range.begin * odd + node->item->serial;
    for (int round = 0; round < 2; round++)
        bits = (bits ^ bits >> 32) * odd;
    return bits ^ bits >> 32;
}

// Nodes are in order of their first byte, and then of age.
static bool side_for(const BacklogNode *node, uint64_t begin, const BacklogItem *item)
{
    return begin != node->range.begin ? begin > node->range.begin
                                      : item->serial > node->item->serial;
}

static BacklogNode *summarise(BacklogNode *node)
{
    node->hull = node->range;
    node->newest = node->item->serial;
    node->cover = (Moment){0};
    for (int side = 0; side < 2; side++) {
        const BacklogNode *child = node->children[side];
        if (!child)
            continue;
        node->hull.begin = MIN(node->hull.begin, child->hull.begin);
        node->hull.end = MAX(node->hull.end, child->hull.end);
        node->newest = MAX(node->newest, child->newest);
    }
    return node;
}

static BacklogNode *insert(BacklogNode *node, BacklogNode *added)
{
    if (!node)
        return summarise(added);
    const bool side = side_for(node, added->range.begin, added->item);
    BacklogNode *child = node->children[side] = insert(node->children[side], added);
    if (child != added || priority_of(child) <= priority_of(node))
        return summarise(node);
    node->children[side] = child->children[!side];
    child->children[!side] = summarise(node);
    return summarise(child);
}

static BacklogNode *merge(BacklogNode *low, BacklogNode *high)
{
    if (!low || !high)
        return low ? low : high;
    if (priority_of(low) > priority_of(high)) {
        low->children[1] = merge(low->children[1], high);
        return summarise(low);
    }
    high->children[0] = merge(low, high->children[0]);
    return summarise(high);
}

static BacklogNode *erase(BacklogNode *node, uint64_t begin, const BacklogItem *item)
{
    if (!node)
        return NULL; // the machine had no room for it
    if (node->item == item && node->range.begin == begin) {
        g_autofree BacklogNode *erased = node;
        return merge(erased->children[0], erased->children[1]);
    }
    const bool side = side_for(node, begin, item);
    node->children[side] = erase(node->children[side], begin, item);
    return summarise(node);
}

static void sort_in(Backlog *backlog)
{
    for (GList *link; (link = g_queue_pop_head_link(&backlog->unsorted));) {
        BacklogItem *item = g_steal_pointer(&link->data);
        for (guint i = 0; i < item->ranges->len && room_take(backlog->room, sizeof(BacklogNode));
             i++) {
            BacklogNode *node = g_new(BacklogNode, 1);
            *node = (BacklogNode){.range = g_array_index(item->ranges, ByteRange, i), .item = item};
            backlog->root = insert(backlog->root, node);
        }
    }
}

static bool is_covered(const Backlog *backlog, const Stream *stream)
{
    return backlog->has_cover &&
           timeline_precedence(backlog->timeline, backlog->cover, stream) != PRECEDES_NOTHING;
}

void backlog_add(Backlog *backlog, BacklogItem *item, const Stream *stream)
{
    const bool is_empty = !backlog->root && backlog->unsorted.length == 0;
    backlog->has_cover = is_empty || is_covered(backlog, stream);
    backlog->cover = item->moment;
    item->serial = ++backlog->serials;
    item->link = (GList){.data = item};
    g_queue_push_tail_link(&backlog->unsorted, &item->link);
}

void backlog_remove(Backlog *backlog, BacklogItem *item)
{
    if (item->link.data)
        g_queue_unlink(&backlog->unsorted, &item->link);
    for (guint i = 0; !item->link.data && i < item->ranges->len; i++)
        backlog->root = erase(backlog->root, g_array_index(item->ranges, ByteRange, i).begin, item);
}

static Precedence precedence_of(const Search *search, Moment moment)
{
    return search->stream && moment.number
               ? timeline_precedence(search->timeline, moment, search->stream)
               : PRECEDES_NOTHING;
}

// Returns what all of the subtree is known to come before.
static Precedence visit(Search *search, BacklogNode *node)
{
    if (!node)
        return PRECEDES_FORK;
    search->timeline->work++;
    const Precedence covered = precedence_of(search, node->cover);
    if (covered != PRECEDES_NOTHING || !meets(search->ranges, node->hull) ||
        (search->found && search->found->serial >= node->newest))
        return covered;

    const Precedence own = precedence_of(search, node->item->moment);
    if (own == PRECEDES_NOTHING && meets(search->ranges, node->range) &&
        (!search->found || search->found->serial < node->item->serial))
        search->found = node->item;
    const bool newer = node->children[1] && node->children[1]->newest == node->newest;
    const Precedence first = visit(search, node->children[newer]);
    const Precedence second = visit(search, node->children[!newer]);
    const Precedence all = MIN(own, MIN(first, second));
    // More streams follow the fork than follow this one.
    if (all != PRECEDES_NOTHING)
        node->cover = all == PRECEDES_FORK && search->stream->fork.latest.number
                          ? search->stream->fork.latest
                          : search->stream->clock.latest;
    return all;
}

BacklogItem *backlog_find(Backlog *backlog, const GArray *ranges, const Stream *stream)
{
    if (stream && is_covered(backlog, stream))
        return NULL;
    sort_in(backlog);
    Search search = {.timeline = backlog->timeline, .ranges = ranges, .stream = stream};
    visit(&search, backlog->root);
    return search.found;
}
