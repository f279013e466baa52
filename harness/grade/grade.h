// Grades one submission for one chapter: the one path for ctest, the command and a class.
#pragma once

#include "grade/chapter.h"
#include "grade/process.h"
#include "report/result.h"

typedef enum { BACKEND_AUTO, BACKEND_SIM, BACKEND_GPU } Backend;

// What a course may change.
typedef struct {
    Backend backend;
    double weights[PART_KINDS];
    // The share of the correctness marks that a `fail` keeps: the least among its findings' kinds.
    double partial_credit[FINDING_KINDS];
    double medal_bonus[MEDAL_GOLD + 1]; // added to `score` but not to `max_score`
    uint32_t compile_seconds;           // for one compiler run
    uint32_t call_seconds;              // for the host code of one call, or one call on a GPU
    uint32_t card_megabytes;            // the simulated card's memory
    Caps host_caps;                     // on what host code takes of the machine
} Policy;

Policy policy_default(void);

// Works out `parts`' marks, `score` and `max_score` from the verdict, the findings and the medal.
void policy_score(const Policy *policy, Result *result);

typedef struct {
    const Workspace *workspace;
    const Chapter *chapter;
    // A path for each of the chapter's `files`. A NULL array, or entry, means the student's own.
    const char *const *paths;
    // Of Source: the student's own headers, from includes_gather. With NULL they are looked for on
    // the disk, unless there is a sandbox: a stranger's #include must not reach the grader's files.
    const GPtrArray *headers;
    SolutionKind solution; // grades that solution in their place
    Policy policy;
    bool has_seed; // otherwise the seed is fresh
    uint64_t seed;
    const Sandbox *sandbox; // may be NULL. With one, nothing of the student's enters the cache.
} GradeRequest;

// The caps on the request's processes: none where a sandbox imposes its own.
Caps request_caps(const GradeRequest *request);

// Always returns a result: what stops the grader is the verdict `error`. It runs CMocka, which is
// not reentrant, so grade in parallel with processes and not with threads.
Result *grade(const GradeRequest *request);

// Writes the textbook solution's counts as JSON. A chapter that has this file as
// grading/textbook_counts.json is graded without its solutions.
bool grade_record_textbook(const Workspace *workspace, const Chapter *chapter, const char *path,
                           GError **error);

// A student's file as UTF-8 with no BOM and with LF line ends, whether it was saved as UTF-8,
// UTF-16 or a Windows code page. Refuses what is not text, and files past SOURCE_MAX_BYTES.
enum { SOURCE_MAX_BYTES = 1 << 20 };
char *source_decode(const void *bytes, size_t length, GError **error);
char *source_read(const char *path, GError **error);
