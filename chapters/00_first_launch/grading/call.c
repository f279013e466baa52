// Calls chapter 0's contract, in the child process.
#include "first_launch.h"
#include "grading.h"

int chapter_call(const Call *call)
{
    return (int)first_launch(call->buffers[0], (int)call->sizes[0], (int)call->sizes[1]);
}
