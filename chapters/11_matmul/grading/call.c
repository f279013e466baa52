// Calls chapter 11's contract, in the child process.
#include "grading.h"
#include "matmul.h"

int chapter_call(const Call *call)
{
    return (int)matmul(call->buffers[0], call->buffers[1], call->buffers[2], (int)call->sizes[0],
                       (int)call->sizes[1], (int)call->sizes[2]);
}
