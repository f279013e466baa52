// Passes what some lanes of a warp know to a barrier that is split in two, and back.
//
// These are about the running block.
#pragma once

#include "sim/check/races/order.h"

// A release adds all that the lanes have done or know of; any other order, what they have fenced.
void handover_publish(Order *order, const ExecThreads *threads, PtxOrder strength,
                      Knowledge **into);

// Without an acquire, the lanes' plain accesses gain from it only after a fence.
void handover_learn(Order *order, const ExecThreads *threads, PtxOrder strength, Knowledge *news);

// What comes before the plain accesses of a thread.
static inline Knowledge *handover_known(const Order *order, uint32_t thread)
{
    const ThreadOrder *threads = order->running->threads;
    return threads ? threads[thread].views[VIEW_KNOWN] : NULL;
}

// The latest time for a key that any of the lanes has heard of, with or without a fence.
uint64_t handover_heard(const Order *order, const ExecThreads *threads, uint64_t key);

// Adds all that any thread of a block, running or not, has heard of.
void handover_pool(const BlockOrder *block, Knowledge **into);
