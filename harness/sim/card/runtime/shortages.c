// Ends the run when this machine cannot give what the simulation needs, and says so.
#include "sim/card/runtime/call.h"

#include <errno.h>

static cudaError_t note_refusal(Call *call)
{
    const uint64_t error = call->arguments[0];
    room_refuse(call->card->room, error == EMFILE ? EMFILE : ENOMEM);
    return cudaErrorUnknown;
}

const Entry shortage_entries[] = {
    {LINK_REFUSAL_FUNCTION, note_refusal, ENTRY_ONE_WAY},
    {0},
};

const char *sim_card_machine_fault(const SimCard *card)
{
    switch (card->room->error) {
    case 0:
        return NULL;
    case EMFILE:
    case ENFILE:
        return "this machine is short of file descriptors, so the simulator had to stop: see "
               "`ulimit -n`";
    case EFBIG:
        return "this machine's limit on a file's size is too low for the simulator's memory: see "
               "`ulimit -f`";
    default:
        return "this machine is short of memory, so the simulator had to stop: it needs several "
               "times what the program allocates (see `free -h` and `ulimit -v`)";
    }
}
