// One distinct submission for one exercise: a folder with its files and, once graded, its result.
#pragma once

#include "class/jobs/sandbox.h"

// All that a machine needs to know to grade jobs.
typedef struct {
    const Workspace *workspace;
    Policy policy;
    Allowance allowance;
    uint64_t seed; // the class's; a regrade may give a job another
    Isolation isolation;
    const char *const *secrets;
} JobRules;

typedef struct {
    char *folder;
    const Exercise *exercise;
    uint64_t seed;
} Job;

GPtrArray *jobs_create(void);
void jobs_add(GPtrArray *jobs, const char *folder, const Exercise *exercise, uint64_t seed);

// The caller frees the paths. A student names their headers, so those lie apart from the result.
char *job_result_path(const char *folder);
char *job_headers_folder(const char *folder);

// An array of Source; NULL if one cannot be read.
GPtrArray *job_load_headers(const char *folder);

// NULL if the job has no whole result.
Result *job_load_result(const char *folder);

// Gives the job the verdict `error`.
bool job_give_up(const JobRules *rules, const Job *job, const char *reason, GError **error);

const char *job_backend_name(const JobRules *rules);
