// Calls chapter 1's contract, in the child process.
#include "grading.h"
#include "vector_double.h"

int chapter_call(const Call *call)
{
    const size_t n = (size_t)call->sizes[0];
    if (call->function == 0)
        return (int)vector_double(call->buffers[0], call->buffers[1], n);
    return (int)vector_double_host(call->buffers[0], call->buffers[1], n);
}
