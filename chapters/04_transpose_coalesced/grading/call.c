// Calls chapter 4's contract, in the child process.
#include "grading.h"
#include "transpose_coalesced.h"

int chapter_call(const Call *call)
{
    return (int)transpose_coalesced(call->buffers[0], call->buffers[1], (int)call->sizes[0],
                                    (int)call->sizes[1]);
}
