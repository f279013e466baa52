// Calls chapter 8's contract, in the child process.
#include "grading.h"
#include "reduction.h"

int chapter_call(const Call *call)
{
    return (int)reduce_sum(call->buffers[0], call->buffers[1], (size_t)call->sizes[0]);
}
