// Calls chapter 7's contract, in the child process.
#include "debugging.h"
#include "grading.h"

int chapter_call(const Call *call)
{
    const uint8_t *d_in = call->buffers[0];
    void *d_out = call->buffers[1];
    const int width = (int)call->sizes[0];
    const int height = (int)call->sizes[1];
    switch (call->function) {
    case 0:
        return (int)find_edges(d_in, d_out, width, height);
    case 1:
        return (int)thicken_lines(d_in, d_out, width, height);
    case 2:
        return (int)count_strokes(d_in, d_out, width, height);
    default:
        return (int)count_ink(d_in, d_out, width, height);
    }
}
