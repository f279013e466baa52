// Each thread of a crew takes batches of blocks from the ledger. A block runs ahead of its turn
// until it does something whose order could show: then it waits. A cluster counts as one block.
#include "sim/exec/schedule/crew.h"

#include "sim/exec/schedule/grid.h"
#include "sim/exec/schedule/ledger.h"
#include "sim/exec/state/site.h"

#include <sched.h>
#include <signal.h>

// Starting threads costs more than they would save a launch of fewer instructions than this.
enum { WORTH_THREADS = 100000, MOST_WORKERS = 64 };

// A postponed update is kept in memory, so it counts as this many instructions of a batch.
enum { UPDATE_WORK = 8 };

typedef struct Crew Crew;

typedef struct {
    Crew *crew;
    GThread *thread; // NULL for the caller's own
    Room room;
    ExecObserver relay[2];
    ExecGrid *grid;
    ExecBatch *batch;
} Worker;

struct Crew {
    ExecDevice *device;
    ExecContext *kernel;
    ExecLedger ledger;
    Worker *workers;
    uint32_t worker_count;
    bool has_hired;
};

static uint32_t count_processors(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (uint32_t)CPU_COUNT(&allowed)
                                                               : g_get_num_processors();
}

static uint64_t cost_of_block(const ExecRun *run)
{
    const uint64_t charged = run->launch->renews_budget ? 0 : run->launch->budget - run->budget;
    return run->outcome.warp_instructions + charged;
}

static void give_up(ExecRun *run)
{
    exec_stop(run, (ExecThreads){0}, EXEC_ABANDONED, "an earlier block has stopped the launch");
}

static void wait_for_turn(void *context)
{
    Worker *const worker = context;
    worker->grid->run.postponed = NULL;
    if (!exec_ledger_wait(&worker->crew->ledger, worker->batch))
        give_up(&worker->grid->run);
}

// Waits for the turn, and says whether one core would have come this far.
static bool may_speak(Worker *worker)
{
    wait_for_turn(worker);
    const ExecRun *const run = &worker->grid->run;
    return run->outcome.status != EXEC_ABANDONED &&
           exec_ledger_covers(&worker->crew->ledger, cost_of_block(run));
}

static bool relay_fault(void *context, const ExecFault *fault)
{
    Worker *const worker = context;
    return may_speak(worker) && exec_announce_fault(worker->crew->ledger.observers, fault);
}

static void relay_divergence(void *context, const ExecDivergence *divergence)
{
    Worker *const worker = context;
    if (may_speak(worker))
        EXEC_ANNOUNCE(&worker->crew->ledger, divergence, divergence);
}

static void relay_print(void *context, const char *text, size_t length)
{
    Worker *const worker = context;
    if (may_speak(worker))
        EXEC_ANNOUNCE(&worker->crew->ledger, print, text, length);
}

static void hire(Crew *crew);

// The running block is a long one.
static void relay_progress(void *context, G_GNUC_UNUSED uint64_t blocks_done)
{
    Worker *const worker = context;
    ExecLedger *const ledger = &worker->crew->ledger;
    if (exec_ledger_is_closed(ledger))
        give_up(&worker->grid->run);
    else if (!worker->grid->run.postponed)
        EXEC_ANNOUNCE(ledger, progress, ledger->outcome.blocks_done);
    if (worker == worker->crew->workers)
        hire(worker->crew);
}

// Counts as if the block were the whole launch. Returns whether it finished.
static bool run_block(Worker *worker, uint64_t place)
{
    ExecRun *const run = &worker->grid->run;
    run->outcome.warp_instructions = run->outcome.blocks_done = run->outcome.last_progress = 0;
    run->budget = run->launch->budget;
    run->checkpoint = run->progress = 0;
    run->watch = (ExecWatch){0};
    ExecCluster *const cluster = exec_cluster_begin(worker->grid, place);
    while (exec_cluster_is_live(cluster) && !exec_has_stopped(run))
        exec_cluster_run(worker->grid, cluster);
    exec_cluster_end(worker->grid, cluster);
    return !exec_has_stopped(run);
}

// Returns the work that it was.
static uint64_t run_batch(Worker *worker)
{
    ExecRun *const run = &worker->grid->run;
    ExecLedger *const ledger = &worker->crew->ledger;
    ExecBatch *const batch = worker->batch;
    const uint64_t last = exec_cluster_count(run->launch) - 1;
    uint64_t work = 0;
    for (uint64_t place = batch->first; place < batch->first + batch->count; place++) {
        if (!run_block(worker, run->launch->is_reversed ? last - place : place)) {
            if (exec_ledger_wait(ledger, batch))
                exec_ledger_close(ledger, &run->outcome, cost_of_block(run));
            break;
        }
        const ExecBill bill = {run->outcome.warp_instructions, cost_of_block(run)};
        g_array_append_val(batch->bills, bill);
        work += bill.cost;
        // Blocks have turned out longer than those before, so the budget needs a look.
        if (work > run->launch->budget && !run->launch->renews_budget &&
            !exec_ledger_wait(ledger, batch))
            break;
    }
    return work + UPDATE_WORK * batch->postponed.update_count;
}

static void *work(void *context)
{
    Worker *const worker = context;
    ExecLedger *const ledger = &worker->crew->ledger;
    uint64_t all_work = 0;
    for (bool has_turn; (worker->batch = exec_ledger_take(ledger, &has_turn));) {
        worker->grid->run.postponed = has_turn ? NULL : &worker->batch->postponed;
        const uint64_t batch_work = run_batch(worker);
        exec_ledger_return(ledger, worker->batch, batch_work);
        all_work += batch_work;
        if (worker == worker->crew->workers && all_work >= WORTH_THREADS)
            hire(worker->crew);
    }
    return NULL;
}

static Worker *add_worker(Crew *crew)
{
    Worker *const worker = &crew->workers[crew->worker_count++];
    *worker = (Worker){.crew = crew,
                       .room = *exec_memory_room(crew->device->memory),
                       .relay = {{.context = worker,
                                  .fault = relay_fault,
                                  .divergence = relay_divergence,
                                  .print = relay_print,
                                  .progress = relay_progress}}};
    worker->grid = exec_grid_create(crew->device, crew->ledger.launch, crew->kernel, worker->relay,
                                    &worker->room);
    worker->grid->run.wait_for_turn = wait_for_turn;
    worker->grid->run.turn_context = worker;
    return worker;
}

// Starts the other threads, once. If the system refuses one, those that there are do its share.
static void hire(Crew *crew)
{
    if (crew->has_hired)
        return;
    crew->has_hired = true;
    // They inherit this mask, which leaves the process's signals to the caller's thread.
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    for (bool is_refused = false; !is_refused && crew->worker_count < crew->ledger.workers;) {
        Worker *const worker = add_worker(crew);
        worker->thread = g_thread_try_new("blocks", work, worker, NULL);
        is_refused = !worker->thread;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

ExecOutcome exec_crew_run(ExecDevice *device, const ExecLaunch *launch, ExecContext *kernel,
                          const ExecObserver *observers)
{
    const uint32_t wanted = launch->workers ? launch->workers : count_processors();
    const uint32_t workers = (uint32_t)MIN(MIN(wanted, MOST_WORKERS), exec_cluster_count(launch));
    Crew crew = {.device = device, .kernel = kernel, .workers = g_new(Worker, workers)};
    exec_ledger_init(&crew.ledger, launch, observers, kernel->first_site, workers);
    Worker *const own = add_worker(&crew);
    if (launch->workers)
        hire(&crew);
    work(own);
    for (uint32_t i = 0; i < crew.worker_count; i++)
        if (crew.workers[i].thread)
            g_thread_join(crew.workers[i].thread);

    const ExecOutcome outcome = crew.ledger.outcome;
    // After a stop, the tallies would count blocks that one core never began.
    for (uint32_t i = 0; i < crew.worker_count && outcome.status == EXEC_FINISHED; i++)
        exec_frames_add_tallies(&crew.workers[i].grid->run.frames);
    own->grid->run.observers = observers;
    exec_report_tallies(&own->grid->run);
    for (uint32_t i = 0; i < crew.worker_count; i++) {
        if (crew.workers[i].room.error && outcome.status == EXEC_ABANDONED)
            room_refuse(exec_memory_room(device->memory), crew.workers[i].room.error);
        exec_grid_destroy(crew.workers[i].grid);
    }
    exec_ledger_clear(&crew.ledger);
    g_free(crew.workers);
    return outcome;
}
