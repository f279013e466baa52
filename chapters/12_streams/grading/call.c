// Calls chapter 12's contract, in the child process.
#include "grading.h"
#include "streams.h"

int chapter_call(const Call *call)
{
    return (int)stream_polynomial(call->buffers[0], call->buffers[1], call->buffers[2],
                                  (size_t)call->sizes[0]);
}
