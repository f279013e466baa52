// Operations that the host has not waited for, with the bytes that each uses. It finds those that
// a stream has not waited for either, without looking at all the others.
#pragma once

#include "sim/card/streams/timeline.h"
#include "sim/check/footprint.h"

// One operation. Its owner fills in the first three fields, and keeps them until it is removed.
typedef struct {
    void *owner;
    Moment moment;
    const GArray *ranges; // ByteRange, ascending
    uint64_t serial;      // later items have higher ones
    GList link;           // its data is NULL once the item is in the tree
} BacklogItem;

typedef struct BacklogNode BacklogNode;

// All zeros, with a timeline and a room, is an empty backlog. Remove every item before freeing it.
typedef struct {
    Timeline *timeline;
    Room *room;
    BacklogNode *root;
    GQueue unsorted; // work that is all in one order never needs the tree
    uint64_t serials;
    bool has_cover;
    Moment cover; // no item comes after it, or beside it
} Backlog;

// The item is the stream's latest operation.
void backlog_add(Backlog *backlog, BacklogItem *item, const Stream *stream);
void backlog_remove(Backlog *backlog, BacklogItem *item);

// The newest item that shares a byte with these ranges, and does not come before the stream's
// latest step. With no stream, any that shares a byte will do. NULL if there is none.
BacklogItem *backlog_find(Backlog *backlog, const GArray *ranges, const Stream *stream);

// The first bytes that two lists of ranges share; empty if there are none.
ByteRange ranges_overlap(const GArray *ranges, const GArray *others);
