// Calls chapter 10's contract, in the child process.
#include "grading.h"
#include "scan.h"

int chapter_call(const Call *call)
{
    return (int)exclusive_scan(call->buffers[0], call->buffers[1], call->buffers[2],
                               (size_t)call->sizes[0]);
}
