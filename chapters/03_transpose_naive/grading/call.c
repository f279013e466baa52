// Calls chapter 3's contract, in the child process.
#include "grading.h"
#include "transpose_naive.h"

int chapter_call(const Call *call)
{
    return (int)transpose_naive(call->buffers[0], call->buffers[1], (int)call->sizes[0],
                                (int)call->sizes[1]);
}
