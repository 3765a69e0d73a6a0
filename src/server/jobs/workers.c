/* Only one thread is woken at a time, so a burst of short jobs is run by the threads that are awake, without a wake-up
 * for each. The last to fall asleep is woken first, since its stack and heap are likeliest to be in a cache.
 *
 * A thread inherits its creator's priority, so retired threads are replaced by a supervisor that runs no jobs. */
#include "server/jobs/workers.h"

#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>

#include "server/process/clock.h"

static const double RETRY_SECONDS = 0.1; /* when the system has no thread to give */

typedef struct worker {
    worker_group *group;
    pthread_t thread;
    pthread_cond_t wanted;
    struct worker *next_asleep;
    enum { THREAD_NONE, THREAD_RUNNING, THREAD_RETIRED } state;
} worker;

struct worker_group {
    const char *name;
    pthread_mutex_t *lock;
    worker_task task;
    void *context;
    pthread_cond_t vacancy;
    pthread_t supervisor;
    size_t size;
    worker *asleep; /* the top of the stack of sleepers */
    worker *waking; /* signalled, and not yet running */
    bool has_supervisor, stopping;
    worker workers[];
};

static void sleep_until_woken(worker *self)
{
    worker_group *group = self->group;
    self->next_asleep = group->asleep;
    group->asleep = self;
    while (group->waking != self && !group->stopping)
        pthread_cond_wait(&self->wanted, group->lock);
    group->waking = NULL;
}

/* Unlocks first, or the woken thread would at once wait for the lock. */
void workers_unlock_and_wake(worker_group *group)
{
    worker *chosen = group->waking ? NULL : group->asleep;
    if (chosen) {
        group->waking = chosen;
        group->asleep = chosen->next_asleep;
    }
    pthread_mutex_unlock(group->lock);
    if (chosen)
        pthread_cond_signal(&chosen->wanted);
}

/* A batch thread has its full share of the cores, but does not take one from a running thread at the moment it wakes.
 * So the network thread reads all the requests that are ready before their jobs begin, and is not stopped for each. */
static void use_batch_scheduling(void)
{
    if (sched_getscheduler(0) == SCHED_OTHER)
        sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
}

static void *serve(void *argument)
{
    worker *self = argument;
    worker_group *group = self->group;
    pthread_setname_np(pthread_self(), group->name);
    use_batch_scheduling();
    pthread_mutex_lock(group->lock);
    for (worker_outcome outcome; !group->stopping && (outcome = group->task(group->context)) != WORKER_RETIRED;)
        if (outcome == WORKER_IDLE)
            sleep_until_woken(self);
    self->state = THREAD_RETIRED;
    pthread_cond_signal(&group->vacancy);
    pthread_mutex_unlock(group->lock);
    return NULL;
}

/* The lock is held, but not while a retired thread, which may be slow to get a core, is waited for. */
static bool start_thread(worker *vacant)
{
    if (vacant->state == THREAD_RETIRED) {
        pthread_mutex_unlock(vacant->group->lock);
        pthread_join(vacant->thread, NULL);
        pthread_mutex_lock(vacant->group->lock);
    }
    vacant->state = pthread_create(&vacant->thread, NULL, serve, vacant) == 0 ? THREAD_RUNNING : THREAD_NONE;
    return vacant->state == THREAD_RUNNING;
}

static worker *worker_without_thread(worker_group *group)
{
    for (size_t i = 0; i < group->size; i++)
        if (group->workers[i].state != THREAD_RUNNING)
            return &group->workers[i];
    return NULL;
}

static void *supervise(void *argument)
{
    worker_group *group = argument;
    pthread_mutex_lock(group->lock);
    while (!group->stopping) {
        worker *vacant = worker_without_thread(group);
        if (!vacant) {
            pthread_cond_wait(&group->vacancy, group->lock);
        } else if (!start_thread(vacant)) {
            struct timespec later = clock_after(CLOCK_REALTIME, RETRY_SECONDS);
            pthread_cond_timedwait(&group->vacancy, group->lock, &later);
        }
    }
    pthread_mutex_unlock(group->lock);
    return NULL;
}

worker_group *workers_start(const char *name, size_t size, pthread_mutex_t *lock, worker_task task, void *context)
{
    worker_group *group = calloc(1, sizeof *group + size * sizeof(worker));
    if (!group)
        return NULL;
    *group = (worker_group){.name = name, .lock = lock, .task = task, .context = context, .size = size};
    for (size_t i = 0; i < size; i++)
        pthread_cond_init(&group->workers[i].wanted, NULL);
    pthread_cond_init(&group->vacancy, NULL);
    bool complete = true;
    pthread_mutex_lock(lock);
    for (size_t i = 0; i < size && complete; i++) {
        group->workers[i].group = group;
        complete = start_thread(&group->workers[i]);
    }
    group->has_supervisor = complete && pthread_create(&group->supervisor, NULL, supervise, group) == 0;
    pthread_mutex_unlock(lock);
    if (group->has_supervisor)
        return group;
    workers_stop(group);
    return NULL;
}

void workers_stop(worker_group *group)
{
    pthread_mutex_lock(group->lock);
    group->stopping = true;
    for (size_t i = 0; i < group->size; i++)
        pthread_cond_signal(&group->workers[i].wanted);
    pthread_cond_signal(&group->vacancy);
    pthread_mutex_unlock(group->lock);
    if (group->has_supervisor)
        pthread_join(group->supervisor, NULL);
    for (size_t i = 0; i < group->size; i++) {
        pthread_mutex_lock(group->lock);
        bool started = group->workers[i].state != THREAD_NONE;
        pthread_mutex_unlock(group->lock);
        if (started)
            pthread_join(group->workers[i].thread, NULL);
        pthread_cond_destroy(&group->workers[i].wanted);
    }
    pthread_cond_destroy(&group->vacancy);
    free(group);
}
