// What passes between the stand-in, in the child, and the card, in the grader.
//
// The child sends a request that names a runtime function. The card answers with orders, which the
// child carries out one by one; the last is LINK_RETURN. So all decisions are the card's, and the
// child only lends it its memory. Both ends come from one build, so the format has no version.
#pragma once

#include <stdint.h>

enum {
    LINK_NAME_BYTES = 64,
    LINK_ARGUMENTS = 16,
    LINK_CALLERS = 64,
    LINK_CHUNK_BYTES = 1 << 16, // the most that follows one request or order
};

// A fault below this address comes of a null pointer.
enum { LINK_NULL_REACH = 1 << 20 };

// Where pinned and managed memory goes in the child: above the heap of a program linked with
// -no-pie, and below its libraries even where addresses have only 39 bits.
#define LINK_SHARED_FIRST UINT64_C(0x1000000000)
#define LINK_SHARED_END UINT64_C(0x7000000000)

// The first four bytes of all that the child sends.
typedef enum {
    LINK_TAG_REQUEST = 0x51455257, // then a LinkRequest, then its text
    LINK_TAG_DATA = 0x54414457,    // then the bytes that an order asked for
} LinkTag;

typedef struct {
    uint64_t addresses[LINK_CALLERS]; // each within a call instruction; innermost first; 0 ends it
} LinkTrace;

typedef struct {
    char function[LINK_NAME_BYTES];
    uint64_t arguments[LINK_ARGUMENTS];
    LinkTrace callers;
    uint32_t thread;     // numbered from 1 by the stand-in
    uint32_t text_bytes; // registrations: the module's id, a NUL and the device's name for the item
} LinkRequest;

// The request that a signal handler makes, and its arguments. A nonzero answer means "die".
#define LINK_SIGNAL_FUNCTION "signal"
enum { LINK_SIGNAL_NUMBER, LINK_SIGNAL_ADDRESS, LINK_SIGNAL_CAUSE };

// The arguments of cudaLaunchHostFunc. The last points to an int that is set if a graph takes it.
enum { LINK_HOST_STREAM, LINK_HOST_FUNCTION, LINK_HOST_FLAGS, LINK_HOST_DATA, LINK_HOST_IS_PUT_BY };

// What a graph's launch asks the stand-in to call, before it goes on.
typedef struct {
    uint64_t function, data;
} LinkHostCall;

// The arguments that announce a node: a new one, or else one whose work is to be replaced. For
// that, the graph is an executable one or 0.
enum {
    LINK_NODE_RESULT,
    LINK_NODE_GRAPH,
    LINK_NODE_AFTER,
    LINK_NODE_COUNT,
    LINK_NODE_REPLACED,
    LINK_NODE_ARGUMENTS
};

// The request that says that a host callback has returned.
#define LINK_CALLBACK_END_FUNCTION "callback_end"

// The request, with no answer, that says that the machine refused an order. Its argument is errno.
#define LINK_REFUSAL_FUNCTION "refusal"

// The program has called a function that the stand-in lacks.
#define LINK_MISSING_FUNCTION "missing"

typedef enum {
    LINK_CAUSE_PLAIN,
    LINK_CAUSE_STACK_OVERFLOW,
    LINK_CAUSE_EXCEPTION,
    LINK_CAUSE_ARGUMENT,  // the stand-in followed a bad pointer that a call was given
    LINK_CAUSE_NO_MEMORY, // it follows an allocation that the machine's limit refused
} LinkCause;

typedef enum {
    LINK_RETURN,     // the call is over; `value` is its status
    LINK_READ,       // send `size` bytes from `address`
    LINK_WRITE,      // `size` bytes follow, for `address`
    LINK_PRINT,      // `size` bytes follow, for stdout, or stderr if `value` is 2
    LINK_MAP,        // map the attached descriptor, from the offset `value`
    LINK_MAP_BLANK,  // map zeros, unless that is done already
    LINK_UNMAP,      // undo either
    LINK_SET_ACCESS, // `value` is for mprotect
} LinkOrderKind;

typedef struct {
    uint32_t kind;
    uint32_t value;
    uint64_t address;
    uint64_t size;
} LinkOrder;
