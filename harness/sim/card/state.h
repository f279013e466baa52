// The inside of the card, and what its files offer one another.
#pragma once

#include "sim/card/backlog.h"
#include "sim/card/host_lines.h"
#include "sim/card/link.h"
#include "sim/check/checks.h"

#include <cuda_runtime_api.h>
#include <inttypes.h>

// The card's limits, which are those of compute capability 7.5.
enum {
    CARD_MAJOR = 7,
    CARD_MINOR = 5,
    CARD_BLOCK_THREADS = 1024,
    CARD_BLOCK_DEPTH = 64,
    CARD_GRID_HEIGHT = 65535,
    CARD_SHARED_BYTES = 48 << 10,
    CARD_SHARED_OPT_IN_BYTES = 64 << 10,
    CARD_CONSTANT_BYTES = 64 << 10,
    CARD_MULTIPROCESSOR_THREADS = 1024,
    CARD_MULTIPROCESSOR_BLOCKS = 16,
    CARD_PITCH_ALIGNMENT = 512,
    CARD_GREATEST_PRIORITY = -5,
    CARD_LIMIT_KINDS = cudaLimitPersistingL2CacheSize + 1,
};

// What is left unmapped around pinned and managed blocks.
enum { CARD_SHARED_GAP = 1 << 20 };

typedef struct Overlap Overlap;
typedef struct Guards Guards;
typedef struct Slab Slab;
typedef struct Uses Uses;

typedef struct {
    cudaError_t last_error;
    Stream *own_stream; // cudaStreamPerThread; NULL until it is used
} HostThread;

struct SimCard {
    SimCardOptions options;
    Link link;
    HostLines *host_lines;
    bool is_stopped; // a finding has ended the run
    bool is_graded;  // the grader has put buffers on it

    PtxProgram *program;
    const char *module_problem; // why some PTX could not be read
    ExecMemory *memory;
    Room *room; // the memory's
    Checks checks;
    GArray *launches; // SimLaunch
    uint64_t launches_run;
    Clocks running_since; // while a kernel runs, which takes none of the child's time
    uint64_t budget;
    uint64_t nanoseconds; // a pretend clock, for events

    uint64_t bytes_in_use;
    uint64_t next_shared_address;
    uint32_t slab_count;
    Slab *packing_slab;
    GQueue stale_guards; // Allocations
    uint64_t last_fault_page;
    uint32_t fault_repeats;

    GHashTable *kernels; // by host address
    GHashTable *symbols; // likewise
    GHashTable *threads; // number -> HostThread
    GHashTable *handles; // streams and events
    uint64_t handles_made;
    Timeline timeline;
    uint64_t uses_made;
    Overlap *overlap;

    cudaError_t unseen_error; // a kernel has died, and the host learns it at its next wait
    cudaError_t sticky_error;
    uint64_t limits[CARD_LIMIT_KINDS];
    unsigned device_flags;
};

static inline Backlog card_backlog(SimCard *card)
{
    return (Backlog){.timeline = &card->timeline, .room = card->room};
}

// ---- calls.c: one request of the child's ----

typedef struct {
    SimCard *card;
    const char *name; // a literal
    const uint64_t *arguments;
    const char *module; // for registrations, with `symbol`
    const char *symbol;
    SimLocation where;
    HostThread *thread;
    bool is_async;      // the name says so
    bool is_per_thread; // stream 0 is the thread's own
} Call;

typedef enum {
    ENTRY_WORK,      // fails once a kernel has died
    ENTRY_QUERY,     // does not
    ENTRY_UNCOUNTED, // its answer is no error of its own
    ENTRY_SIGNAL,    // comes from a signal handler, and not from the program
    ENTRY_ONE_WAY,   // has no answer
} EntryKind;

typedef struct {
    const char *name; // NULL ends a table
    cudaError_t (*answer)(Call *call);
    EntryKind kind;
} Entry;

extern const Entry memory_entries[], copy_entries[], stream_entries[], device_entries[],
    kernel_entries[], symbol_entries[], signal_entries[], shortage_entries[];

// Reads one request, whose tag has been read, and answers it.
void calls_answer(SimCard *card);

// Words a failure, adds it to the findings, and returns `status`.
cudaError_t call_fail(Call *call, cudaError_t status, const char *format, ...) G_GNUC_PRINTF(3, 4);
// The same for a particular kind, leaving the detail to the caller. NULL for a repeat.
SimFinding *call_finding(Call *call, cudaError_t status, SimFindingKind kind, const char *variety);
// Ends the run.
cudaError_t call_unsupported(Call *call, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Fails the call unless this is the number of the one device.
cudaError_t call_device(Call *call, uint64_t device);

// Writes a result through one of the call's pointers, or fails the call if that is NULL.
cudaError_t call_give(Call *call, uint64_t pointer, const void *value, size_t size);
cudaError_t call_give_int(Call *call, uint64_t pointer, int value);
cudaError_t call_give_word(Call *call, uint64_t pointer, uint64_t value);

// The host waits for this clock, or with NULL for everything. Returns any error that it so learns.
cudaError_t card_wait(SimCard *card, const Clock *clock);
void card_show_printed(SimCard *card);
void card_print(SimCard *card, int fd, const char *text, size_t length);

// ---- mappings.c ----

// Whole pages of a file that both processes map.
typedef struct {
    Slab *slab;
    uint64_t address; // in the child
    uint8_t *bytes;
    uint64_t size;
    uint64_t spare; // how many bytes at its end only keep it from its neighbour
} Mapping;

uint64_t page_bytes(void);
// Also orders the child to map it.
bool mapping_create(SimCard *card, uint64_t size, Mapping *mapping);
// For a large buffer that is unlikely to be used: the child maps each part as it first touches it,
// and the card maps none. It has no slab and no bytes.
bool mapping_create_blank(SimCard *card, uint64_t size, Mapping *mapping);
void mapping_fill_blank(SimCard *card, const Mapping *mapping, uint64_t address);
void mapping_destroy(SimCard *card, const Mapping *mapping);
void mappings_stop_packing(SimCard *card);

// ---- allocations.c ----

typedef enum {
    PLACE_DEVICE,
    PLACE_PINNED,     // mapped in both processes, at the region's address in the child
    PLACE_MANAGED,    // likewise
    PLACE_REGISTERED, // the child's own pages; the region's bytes are a copy for kernels
} Place;

typedef enum { OWNER_VARIABLE, OWNER_CHILD, OWNER_GRADER } Owner;

typedef struct {
    SimCard *card;
    ExecRegion *region;
    Place place;
    Owner owner;
    unsigned flags;
    bool is_pitched;
    bool is_leak_reported;
    Mapping mapping;      // of pinned and managed memory
    uint8_t *mirror;      // of registered memory
    uint64_t *fetched_by; // for each piece of the mirror, the launch that last fetched it
    Uses *uses;           // NULL until there are some; so too the guards
    Guards *guards;
} Allocation;

// NULL if the card is full, or the machine is. `address` is for registered memory only.
Allocation *allocation_create(SimCard *card, Place place, Owner owner, uint64_t address,
                              uint64_t size);
void allocation_free(Allocation *allocation, SimLocation where);
Allocation *allocation_of(SimCard *card, ExecRegion *region);
Allocation *allocation_at(SimCard *card, uint64_t address); // NULL if none holds it
// The region that an address which none holds was derived from, if it is not a host address.
ExecRegion *allocation_near(SimCard *card, uint64_t address);
void allocations_report_leaks(SimCard *card);
void allocations_free_childs(SimCard *card, SimLocation where);

// ---- child_memory.c ----

// A read that fails gives zeros; the link's state tells why.
typedef struct {
    uint64_t address;
    void *bytes;
    uint64_t size;
} ChildPiece;
void child_gather(SimCard *card, const ChildPiece *pieces, size_t count);
void child_read(SimCard *card, uint64_t address, void *bytes, uint64_t size);
void child_write(SimCard *card, uint64_t address, const void *bytes, uint64_t size);

// ---- mirrors.c ----

void mirror_create(Allocation *allocation);
// Brings up to date what the running launch sees at this place. False if the child did not answer.
bool mirror_fetch(SimCard *card, ExecRegion *region, uint64_t offset);

// ---- hazards.c: races between streams ----

typedef struct {
    const char *name; // interned: a kernel's or a function's
    SimLocation where;
    const Stream *stream;
    Moment moment;
} Operation;

// An operation's use of an allocation, kept until the host has waited for it.
typedef struct {
    Allocation *allocation;
    Operation by;
    AccessClass class;
    GArray *ranges; // ByteRange, ascending
    uint64_t serial;
    GList link;
    BacklogItem item;
    Reminder waited;
    // For guards.c.
    BacklogItem guarded; // it has an owner while the use keeps pages closed
    Reminder told;
} Use;

Operation hazards_issue(Call *call, Stream *stream, const char *name);
// Checks a use against the earlier ones, and keeps it. Takes `ranges`.
void hazards_use(Allocation *allocation, const Operation *by, AccessClass class, GArray *ranges);
void hazards_forget(Allocation *allocation);
void hazards_report_in_flight(SimCard *card);
bool use_writes(const Use *use);
Phrase use_action(const Use *use);
void uses_sort(GPtrArray *uses); // oldest first

// ---- guards.c: races between the host and a stream ----

// These three say which pages should be closed. `guards_release` takes a Use.
void guards_hold(Use *use);
void guards_release(void *data);
void guards_protect_input(Allocation *allocation);
// Closes in the child the pages that unfinished operations use, and opens the others.
void guards_update(SimCard *card);
// Opens the pages of these bytes until the next update.
void guards_open(Allocation *allocation, ByteRange bytes);
void guards_forget(Allocation *allocation);
// Returns whether a fault was on a guarded page, so that the child can go on.
bool guards_excuse_fault(SimCard *card, uint64_t address, SimLocation where);

// ---- crashes.c ----

void crashes_report_garbage(SimCard *card);

// ---- stream_calls.c ----

GHashTable *handles_create(void);
void handles_report_leaks(SimCard *card);
// Fails the call, and returns NULL, if the handle is no stream.
Stream *call_stream(Call *call, uint64_t handle);

// ---- symbols.c ----

typedef struct {
    char *module;
    char *name;
    const PtxKernel *kernel;     // once it has been looked up
    int64_t most_dynamic_shared; // from cudaFuncSetAttribute, or -1
} Registered;

GHashTable *registry_create(void);
// These return NULL once they have failed the call with `*status`.
Registered *call_kernel(Call *call, uint64_t host_address, cudaError_t *status);
Allocation *call_symbol(Call *call, uint64_t host_address, cudaError_t *status);

// ---- transfers.c ----

typedef struct {
    uint64_t address;
    uint64_t pitch;         // from row to row
    uint64_t slice_pitch;   // from slice to slice
    Allocation *allocation; // found by the transfer; NULL for pageable memory
} TransferSide;

// A copy or a fill of rows. With more than one row, each pitch is at least the width.
typedef struct {
    TransferSide to;
    TransferSide from;
    uint64_t width; // in bytes
    uint64_t height;
    uint64_t depth;
    uint64_t stream;
} Transfer;

cudaError_t transfer_copy(Call *call, Transfer *transfer, uint64_t direction);
cudaError_t transfer_fill(Call *call, Transfer *transfer, uint8_t value);

// ---- transfer_checks.c. Each fails the call if it returns an error or false. ----

// Finds the side's allocation, and checks that the rows stay within it.
bool transfer_check_side(Call *call, const Transfer *transfer, TransferSide *side);
cudaError_t transfer_check_direction(Call *call, const Transfer *transfer, uint64_t direction);

// ---- overlap.c: the counts of copies between host and device ----

Overlap *overlap_create(SimCard *card);
void overlap_destroy(Overlap *overlap);
void overlap_forget(Overlap *overlap);
void overlap_count(SimCard *card, const Operation *operation, uint64_t bytes, bool is_upload,
                   bool is_pageable);

// ---- launches.c ----

cudaError_t launches_answer(Call *call);
uint32_t blocks_per_multiprocessor(const PtxKernel *kernel, uint64_t threads,
                                   uint64_t dynamic_shared_bytes);
uint64_t most_dynamic_shared(const Registered *registered);
uint32_t most_threads(const PtxKernel *kernel);

// ---- properties.c ----

void properties_fill(const SimCard *card, struct cudaDeviceProp *properties);
// False if there is no such attribute.
bool properties_attribute(const SimCard *card, int attribute, int *value);
