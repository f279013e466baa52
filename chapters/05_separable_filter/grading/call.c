// Calls chapter 5's contract, in the child process.
#include "grading.h"
#include "separable_filter.h"

int chapter_call(const Call *call)
{
    return (int)separable_filter(call->buffers[0], call->buffers[1], call->buffers[2],
                                 (int)call->sizes[0], (int)call->sizes[1], call->buffers[3],
                                 (int)call->sizes[2]);
}
