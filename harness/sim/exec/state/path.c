// Adds, joins and takes a warp's paths.
#include "sim/exec/state/path.h"

#include <string.h>

void exec_warp_reset(ExecWarp *warp, uint32_t index)
{
    warp->index = index;
    warp->has_started = false;
    warp->path_count = warp->repeated_polls = warp->turns_since_poll = 0;
    warp->loop = (ExecLoop){0};
    memset(warp->polls, 0, sizeof warp->polls);
}

void exec_warp_add_path(ExecWarp *warp, ExecPath path)
{
    for (uint32_t i = 0; i < warp->path_count; i++) {
        ExecPath *const other = &warp->paths[i];
        if (other->at == path.at && other->frame == path.frame && other->state == path.state &&
            other->barrier == path.barrier) {
            other->lanes |= path.lanes;
            other->rank = MAX(other->rank, path.rank);
            return;
        }
    }
    warp->paths[warp->path_count++] = path;
}

ExecPath exec_warp_take_path(ExecWarp *warp, uint32_t index)
{
    const ExecPath path = warp->paths[index];
    warp->paths[index] = warp->paths[--warp->path_count];
    return path;
}

void exec_warp_go_on(ExecWarp *warp, ExecFrame *frame, const PtxInstruction *done, uint32_t lanes)
{
    if (lanes != 0)
        exec_warp_add_path(warp,
                           (ExecPath){frame, done + 1, done->next_rank, lanes, EXEC_PATH_READY, 0});
}
