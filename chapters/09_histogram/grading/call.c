// Calls chapter 9's contract, in the child process.
#include "grading.h"
#include "histogram.h"

int chapter_call(const Call *call)
{
    return (int)histogram(call->buffers[0], call->buffers[1], (size_t)call->sizes[0]);
}
