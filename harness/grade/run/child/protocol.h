// What the grader and the child that holds a student's code say to each other.
//
// The child only does as it is told. It never sees an expected output or a mark, and the grader
// believes nothing in a reply that could earn one.
#pragma once

#include "trials.h"

// Descriptor 3 is the simulator's link.
enum { CHILD_SOCKET_FD = 4, CHILD_WINDOW_FD = 5 };

// Data passes through a window of shared memory, a piece at a time.
enum { CHILD_WINDOW_BYTES = 16 << 20 };

typedef enum {
    REQUEST_USE_SIMULATOR,
    REQUEST_USE_GPU,
    REQUEST_ALLOCATE, // `length` bytes at `place`; the reply has the address
    REQUEST_RELEASE,
    REQUEST_WRITE, // from the window to `address`
    REQUEST_READ,  // from `address` to the window
    REQUEST_FILL,  // with `byte`
    REQUEST_CALL,
    REQUEST_COPY, // timed like a call: `length` bytes from `source` to `address`, on the device
} RequestKind;

typedef struct {
    RequestKind kind;
    BufferPlace place;
    uint64_t address;
    uint64_t source;
    uint64_t length;
    uint8_t byte;
    Call call;
} Request;

typedef struct {
    int32_t code; // a cudaError_t
    char name[64];
} CudaStatus;

typedef struct {
    CudaStatus returned;
    // After a call on a GPU: an error that it left behind, and one that its kernels raised.
    CudaStatus ignored;
    CudaStatus raised;
    uint64_t address;
    double milliseconds;
    uint64_t new_pages; // that host code touched in a call
} Reply;
