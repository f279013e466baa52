// The rules of races within a launch, by the plainest method: every thread has whole vector clocks,
// every access is kept, and every new one is compared with all the others to its bytes.
#pragma once

#include "sim/check/races/roles.h"

enum {
    MODEL_BLOCKS = 3,
    MODEL_BLOCK_THREADS = 64,
    MODEL_THREADS = MODEL_BLOCKS * MODEL_BLOCK_THREADS,
    MODEL_REGIONS = 1 + MODEL_BLOCKS, // a global one, then each block's shared one
    MODEL_BYTES = 2560,
    MODEL_FLAGS = 3, // the words in each region that volatile and atomic accesses use
};

// For each thread, and then for each flag: accesses with lower numbers than this are in the past.
typedef struct {
    uint32_t before[MODEL_THREADS + MODEL_REGIONS * MODEL_FLAGS];
} ModelClock;

typedef struct {
    ModelClock known;
    ModelClock unfenced; // read from flags since its last fence or barrier
    ModelClock fenced;
    bool has_fenced;
} ModelThread;

// By one thread.
typedef struct {
    uint32_t thread;
    uint32_t region;
    uint32_t offset;
    uint32_t size;
    Role role;
    uint32_t flag; // for a volatile or atomic access
    uint32_t number;
    bool follows_a_fence;
} ModelAccess;

typedef struct {
    ModelThread threads[MODEL_THREADS];
    ModelClock released[MODEL_REGIONS][MODEL_FLAGS];
    GArray *accesses[MODEL_REGIONS][MODEL_BYTES / 16]; // ModelAccess, by 16 bytes; or NULL
    uint32_t count;
} RaceModel;

void race_model_clear(RaceModel *model);

// How many earlier accesses this one would race with.
uint32_t race_model_rivals(const RaceModel *model, ModelAccess access);
void race_model_access(RaceModel *model, ModelAccess access);
void race_model_fence(RaceModel *model, uint32_t thread);
// `members` has a bit for each thread of the block.
void race_model_meet(RaceModel *model, uint32_t block, uint64_t members, bool is_block_barrier);

bool race_model_touches(const RaceModel *model, uint32_t offset, AccessClass class);
