// Grades jobs as a Slurm job array. The workbook and the results must be on shared storage.
#pragma once

#include "class/jobs/job.h"

typedef struct {
    const char *folder;      // for the plan and the tasks' logs
    const char *course_text; // the course file that the tasks use
    unsigned at_once;        // 0 leaves it to Slurm
    char *const *options;    // more of sbatch's; may be NULL
} SlurmRequest;

// Gives every job a result. Those whose task died are tried once more, and then are an `error`;
// `lost` counts them.
bool slurm_run(const JobRules *rules, const GPtrArray *jobs, const SlurmRequest *request,
               guint *lost, GError **error);

// One task of the array: grades its share of the plan in `folder`.
bool slurm_task(const Workspace *workspace, const Course *course, const GPtrArray *exercises,
                const char *folder, unsigned task, GError **error);
