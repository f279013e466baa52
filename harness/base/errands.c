// A queue with one thread.
#include "base/errands.h"

#include <glib.h>

typedef struct {
    void (*run)(void *data);
    void *data;
} Errand;

struct Errands {
    GThread *thread; // NULL if the waiter does the work
    GMutex lock;
    GCond changed;
    GQueue waiting; // of Errand
    bool is_busy;
    bool is_closed;
};

// With the lock held, which it gives up meanwhile.
static void run_next(Errands *errands)
{
    g_autofree Errand *errand = g_queue_pop_head(&errands->waiting);
    errands->is_busy = true;
    g_mutex_unlock(&errands->lock);
    errand->run(errand->data);
    g_mutex_lock(&errands->lock);
    errands->is_busy = false;
    g_cond_broadcast(&errands->changed);
}

static void *serve(void *data)
{
    Errands *errands = data;
    g_mutex_lock(&errands->lock);
    while (!errands->is_closed) {
        if (errands->waiting.length > 0)
            run_next(errands);
        else
            g_cond_wait(&errands->changed, &errands->lock);
    }
    g_mutex_unlock(&errands->lock);
    return NULL;
}

Errands *errands_create(bool in_background)
{
    Errands *errands = g_new0(Errands, 1);
    g_mutex_init(&errands->lock);
    g_cond_init(&errands->changed);
    if (in_background)
        errands->thread = g_thread_try_new("errands", serve, errands, NULL);
    return errands;
}

void errands_add(Errands *errands, void (*run)(void *data), void *data)
{
    const Errand errand = {run, data};
    g_mutex_lock(&errands->lock);
    g_queue_push_tail(&errands->waiting, g_memdup2(&errand, sizeof errand));
    g_cond_broadcast(&errands->changed);
    g_mutex_unlock(&errands->lock);
}

void errands_wait(Errands *errands)
{
    g_mutex_lock(&errands->lock);
    while (errands->is_busy || errands->waiting.length > 0) {
        if (errands->thread == NULL && !errands->is_busy)
            run_next(errands);
        else
            g_cond_wait(&errands->changed, &errands->lock);
    }
    g_mutex_unlock(&errands->lock);
}

void errands_cancel(Errands *errands)
{
    g_mutex_lock(&errands->lock);
    g_queue_clear_full(&errands->waiting, g_free);
    g_cond_broadcast(&errands->changed);
    g_mutex_unlock(&errands->lock);
    errands_wait(errands);
}

void errands_destroy(Errands *errands)
{
    if (errands == NULL)
        return;
    errands_cancel(errands);
    g_mutex_lock(&errands->lock);
    errands->is_closed = true;
    g_cond_broadcast(&errands->changed);
    g_mutex_unlock(&errands->lock);
    if (errands->thread != NULL)
        g_thread_join(errands->thread);
    g_mutex_clear(&errands->lock);
    g_cond_clear(&errands->changed);
    g_free(errands);
}
