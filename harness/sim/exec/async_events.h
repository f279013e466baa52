// The events of asynchronous work, and of the barriers that tell when it is done.
//
// The interpreter moves the bytes at once. Only observers keep in mind that a card would not have.
#pragma once

#include "sim/exec/threads.h"

// An mbarrier, or a cluster's own barrier. A phase ends once it has had all its arrivals, and as
// many bytes have landed as were announced.
typedef struct {
    uint64_t id;              // from 1, within the launch; 0 if none has been set up at this place
    const ExecRegion *region; // NULL for a cluster's
    uint64_t offset;
    uint32_t phase;    // how many have ended
    uint32_t expected; // arrivals
    ExecSite init_site;
    // The rest are about this phase.
    uint32_t pending; // arrivals
    uint64_t announced_bytes;
    uint64_t landed_bytes;
    uint64_t flying_bytes; // they land only when nothing else can happen
    ExecSite arrival_site; // the latest of each
    ExecSite announcement_site;
    ExecSite copy_site;
    bool is_awaited;
} ExecMbarrier;

typedef enum {
    EXEC_SIGNAL_INIT,
    EXEC_SIGNAL_ARRIVE,
    EXEC_SIGNAL_COUNT_BYTES,   // expect_tx or complete_tx
    EXEC_SIGNAL_ATTACH_COPIES, // this phase covers every cp.async that the lanes have begun
    EXEC_SIGNAL_END_PHASE,     // just before it does; `by` means nothing
    EXEC_SIGNAL_PASS,          // a wait has seen that the phase before this one has ended
    EXEC_SIGNAL_NOT_SET_UP,    // any use of an mbarrier with no id
} ExecSignalKind;

typedef struct {
    ExecSignalKind kind;
    ExecThreads by;
    PtxOrder order;
    const ExecMbarrier *barrier;
    bool is_by_parity; // a wait that cannot tell a phase from the next but one
} ExecSignal;

// The copy engine and wgmma work on chunks of shared memory.
enum { EXEC_CHUNK_BYTES = 16, EXEC_BULK_BYTES = 1024 };

typedef struct {
    ExecRegion *region;
    uint64_t offset;
    uint32_t size;
    ExecAccessKind kind;
    uint32_t warps; // for wgmma: a bit for each of the four that reads it
} ExecPiece;

typedef struct {
    const ExecPiece *of;
    size_t count;
} ExecPieces;

// Where a thread's asynchronous work is gathered into groups.
typedef enum {
    EXEC_QUEUE_COPIES, // cp.async, whose accesses are announced as any others
    EXEC_QUEUE_BULK,
    EXEC_QUEUE_BULK_READS, // the same, in a wait only until the sources have been read
    EXEC_QUEUE_PRODUCTS,
} ExecQueue;

// A bulk copy or a st.async, by one lane; or a wgmma, by four warps from this one on. A multicast
// is one for each block.
typedef struct {
    ExecThreads by;
    ExecQueue queue;
    const ExecMbarrier *barrier; // takes the place of the queue, unless it is NULL
    bool needs_proxy_fence;
    ExecPieces sources;
    ExecPieces destinations;
} ExecTask;
