// The one harness header that a chapter's grading/cases.c and grading/call.c see.
//
// cases.c runs in the grader: it describes the contract, makes inputs, and holds the oracle and the
// CMocka cases. call.c is linked with the student's code in a child process, and only makes the
// call.
#pragma once

// cmocka.h needs these first.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdbool.h>

enum { MAX_SIZES = 4, MAX_BUFFERS = 6 };

// The arguments of one call of one of the contract's functions.
typedef struct {
    uint32_t function;          // the Function's id
    int64_t sizes[MAX_SIZES];   // the scalar arguments, in the order of its size_names
    void *buffers[MAX_BUFFERS]; // the arrays, in the order in which it describes them
} Call;

// Defined by call.c: calls the student's function, and returns its cudaError_t.
int chapter_call(const Call *call);

typedef enum { ELEMENT_U8, ELEMENT_I32, ELEMENT_U32, ELEMENT_F32 } ElementType;

typedef enum {
    ROLE_INPUT,   // filled by the Function, and must not change
    ROLE_OUTPUT,  // poisoned before the call, and compared after it
    ROLE_SCRATCH, // poisoned before the call, and the student's to use
} BufferRole;

typedef enum {
    PLACE_DEVICE, // from cudaMalloc
    PLACE_HOST,   // ordinary memory; an output must be complete on return
    PLACE_PINNED, // from cudaMallocHost; an output must be complete on return
} BufferPlace;

typedef struct {
    const char *name; // the parameter's, in the contract
    BufferRole role;
    BufferPlace place;
    ElementType type;
    size_t width;     // elements in a row
    size_t height;    // rows: 1 for a plain array
    double tolerance; // an output is right when it is at most this far from the oracle's
} Buffer;

// Seeded random numbers.
typedef struct Random Random;
void random_bytes(Random *random, uint8_t *values, size_t count);
void random_ints(Random *random, int32_t *values, size_t count, int32_t least, int32_t most);
void random_floats(Random *random, float *values, size_t count, float least, float most);

// Writes the outputs that a call should give. It need write only the rows that are multiples of
// `row_step`, which is above 1 when the grader samples a very large two-dimensional output.
typedef void Oracle(const Call *call, size_t row_step);

// A known way to be wrong. An output that matches it is reported in its words.
typedef struct {
    const char *pattern; // a short name, by which a hint is chosen: "channels-swapped"
    const char *detail;  // what the output looks like
    const char *question;
    Oracle *oracle;
} Mistake;

// One function of the contract.
typedef struct {
    uint32_t id;
    const char *name;
    const char *size_names[MAX_SIZES];
    // Describes the arrays for these sizes, and returns how many there are.
    size_t (*describe)(const int64_t *sizes, Buffer *buffers);
    // Fills the inputs. Swapping parts of one input for other parts of it must keep it valid.
    void (*fill)(const Call *call, Random *random);
    Oracle *oracle;
    const Mistake *mistakes;
    size_t mistake_count;
    // Optional: the arithmetic in one call, for a function whose speed is told in FLOP/s.
    double (*flops)(const int64_t *sizes);
    // Optional: the sample rate for outputs too large for the oracle to finish in about a second.
    size_t (*row_step)(const int64_t *sizes);
} Function;

typedef struct {
    const Function *function;
    int64_t sizes[MAX_SIZES];
} Trial;

// For use in a CMocka case. Calls the student's function twice, with new data in the same buffers,
// and fails the case unless both calls were right and safe.
void check_trial(void **state, Trial trial);

typedef struct {
    const struct CMUnitTest *tests;
    size_t count;
} CaseList;

typedef struct {
    const Trial *trials;
    size_t count;
} TrialList;

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define LIST_OF(array) {(array), COUNT_OF(array)}

// Cases go from the smallest to the largest. The simulator should take less time over all of them
// than nvcc takes over the file, which allows a few million warp instructions.
typedef struct {
    CaseList small;       // on the simulator: 0, 1, ragged, non-square and many blocks
    CaseList unoptimised; // the same, compiled with -G, which runs about ten times the instructions
    // On a GPU: about 2^25 elements. A trial that needs over half the free memory is left out.
    CaseList large;
    Trial counted;   // technique is judged on this one's counts: aligned sizes, and fixed data
    Trial probe;     // about 2^24 elements: only its launches' shapes are recorded
    Trial timed;     // on a GPU: larger than the cache
    TrialList bench; // for `workbook bench`; may be empty
    // The contract's largest sizes. As with the probe no kernel runs, but every launch must be
    // valid.
    TrialList extremes;
} ChapterCases;

// Defined by cases.c.
extern const ChapterCases chapter_cases;
