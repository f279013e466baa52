// Calls chapter 13's contract, in the child process.
#include "grading.h"
#include "scale.h"

int chapter_call(const Call *call)
{
    return (int)scale(call->buffers[0], call->buffers[1], (int)call->sizes[0], (int)call->sizes[1]);
}
