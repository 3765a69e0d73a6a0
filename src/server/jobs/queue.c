/* Sharing the cores so that long jobs do not hold up short ones, though nothing tells them apart before they have run.
 *
 * Slots take jobs in the order in which they came, and there are four to a core. While more jobs run than there are
 * cores, one that has proved long drops to a lower priority.
 *
 * Long jobs may still hold every slot. Then spare threads give each waiting job one trial, which lasts until the job
 * has proved long. So a short job ends within it. Any other is stopped, keeps its place in the queue, and later starts
 * afresh, which gives the same reply. */
#include "server/jobs/queue.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "server/jobs/workers.h"
#include "server/process/clock.h"

enum {
    SLOTS_PER_CORE = 4,
    SPARES_PER_CORE = 2,        /* so that one trial of a long job does not hold up the next trial */
    LONG_JOB_NICENESS = 15,     /* a thirtieth of a short job's share */
    TRIAL_BODY_SIZE = 32 << 20, /* a larger body could not even be read within a trial */
};

static const double LONG_JOB = 0.1; /* seconds of processor time */

struct job_queue {
    pthread_mutex_t lock;
    worker_group *slots, *spares;
    TAILQ_HEAD(job_list, server_job) waiting; /* oldest first, with those on trial */
    size_t cores, capacity;
    queue_load load;
    atomic_size_t at_work; /* jobs in slots and on trial */
    void (*ended)(server_job *job);
};

static void append(job_queue *queue, server_job *job)
{
    TAILQ_INSERT_TAIL(&queue->waiting, job, link);
    job->place = JOB_WAITING;
    queue->load.waiting++;
}

static void take_out(job_queue *queue, server_job *job)
{
    TAILQ_REMOVE(&queue->waiting, job, link);
    job->place = JOB_OUTSIDE;
    queue->load.waiting--;
}

static void note_wait(server_job *job)
{
    job->queue_ms = (clock_now() - job->submitted) * 1e3;
}

static bool trials_are_due(const job_queue *queue)
{
    return queue->load.running == queue->load.slots && queue->load.waiting > 0;
}

static void unlock_and_wake(job_queue *queue)
{
    if (queue->load.waiting > 0)
        workers_unlock_and_wake(trials_are_due(queue) ? queue->spares : queue->slots);
    else
        pthread_mutex_unlock(&queue->lock);
}

/* A job's time on one thread. The threads that help it look at this too. */
typedef struct job_timer {
    job_queue *queue;
    pid_t thread;
    clockid_t processor_clock;
    double began, processor_began;
    atomic_bool lowered;
} job_timer;

/* The wall clock is asked first because it costs no system call. */
static bool has_used(const job_timer *self, double seconds)
{
    return clock_now() - self->began > seconds &&
           clock_seconds(self->processor_clock) - self->processor_began > seconds;
}

static bool give_way_if_long(void *context)
{
    job_timer *self = context;
    if (!self->lowered && self->queue->at_work > self->queue->cores && has_used(self, LONG_JOB) &&
        !atomic_exchange(&self->lowered, true))
        setpriority(PRIO_PROCESS, self->thread, getpriority(PRIO_PROCESS, self->thread) + LONG_JOB_NICENESS);
    return false;
}

static bool trial_is_over(void *context)
{
    return has_used(context, LONG_JOB);
}

/* The queue is locked, but not while the job runs. Returns false if its trial was over before it had ended. */
static bool run(job_queue *queue, server_job *job, job_timer *self)
{
    bool on_trial = job->place == JOB_ON_TRIAL;
    unlock_and_wake(queue);
    *self = (job_timer){.queue = queue, .thread = gettid(), .began = clock_now()};
    pthread_getcpuclockid(pthread_self(), &self->processor_clock);
    self->processor_began = clock_seconds(self->processor_clock);
    note_wait(job);
    queue->at_work++;
    bool ended = job_run(job, (job_monitor){on_trial ? trial_is_over : give_way_if_long, self, on_trial});
    queue->at_work--;
    pthread_mutex_lock(&queue->lock);
    return ended;
}

/* The queue is locked, but not while the job's owner hears of it. */
static void hand_back(job_queue *queue, server_job *job)
{
    pthread_mutex_unlock(&queue->lock);
    queue->ended(job);
    pthread_mutex_lock(&queue->lock);
}

static server_job *oldest_waiting(const job_queue *queue)
{
    server_job *job = TAILQ_FIRST(&queue->waiting);
    while (job && job->place != JOB_WAITING)
        job = TAILQ_NEXT(job, link);
    return job;
}

static worker_outcome take_slot(void *context)
{
    job_queue *queue = context;
    server_job *job = oldest_waiting(queue);
    if (!job)
        return WORKER_IDLE;
    job_timer self;
    take_out(queue, job);
    queue->load.running++;
    run(queue, job, &self);
    queue->load.running--;
    hand_back(queue, job);
    return self.lowered ? WORKER_RETIRED : WORKER_WORKED;
}

/* The newest, so that a burst of long jobs does not delay a short one that follows. */
static server_job *next_for_trial(const job_queue *queue)
{
    server_job *job = trials_are_due(queue) ? TAILQ_LAST(&queue->waiting, job_list) : NULL;
    while (job && !job->may_have_trial)
        job = TAILQ_PREV(job, job_list, link);
    return job;
}

static worker_outcome give_trial(void *context)
{
    job_queue *queue = context;
    server_job *job = next_for_trial(queue);
    if (!job)
        return WORKER_IDLE;
    job_timer self;
    job->may_have_trial = false;
    job->place = JOB_ON_TRIAL;
    if (run(queue, job, &self) || job->cancelled) {
        take_out(queue, job);
        hand_back(queue, job);
        return WORKER_WORKED;
    }
    job->place = JOB_WAITING;
    unlock_and_wake(queue);
    pthread_mutex_lock(&queue->lock);
    return WORKER_WORKED;
}

job_queue *queue_create(size_t cores, size_t capacity, void (*ended)(server_job *job))
{
    job_queue *queue = malloc(sizeof *queue);
    if (!queue)
        return NULL;
    *queue = (job_queue){.cores = cores, .capacity = capacity, .load.slots = cores * SLOTS_PER_CORE, .ended = ended};
    TAILQ_INIT(&queue->waiting);
    pthread_mutex_init(&queue->lock, NULL);
    if ((queue->slots = workers_start("fitd-slot", queue->load.slots, &queue->lock, take_slot, queue)) &&
        (queue->spares = workers_start("fitd-trial", cores * SPARES_PER_CORE, &queue->lock, give_trial, queue)))
        return queue;
    queue_stop(queue);
    queue_destroy(queue);
    return NULL;
}

void queue_stop(job_queue *queue)
{
    if (queue->spares)
        workers_stop(queue->spares);
    if (queue->slots)
        workers_stop(queue->slots);
}

void queue_destroy(job_queue *queue)
{
    pthread_mutex_destroy(&queue->lock);
    free(queue);
}

static bool has_no_room(const job_queue *queue)
{
    return queue->load.running + queue->load.waiting >= queue->load.slots + queue->capacity;
}

bool queue_submit(job_queue *queue, server_job *job)
{
    job->submitted = clock_now();
    job->may_have_trial = job->request.body_size <= TRIAL_BODY_SIZE;
    pthread_mutex_lock(&queue->lock);
    bool taken = !has_no_room(queue);
    if (taken)
        append(queue, job);
    unlock_and_wake(queue);
    return taken;
}

bool queue_is_full(job_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    bool full = has_no_room(queue);
    pthread_mutex_unlock(&queue->lock);
    return full;
}

bool queue_cancel(job_queue *queue, server_job *job)
{
    pthread_mutex_lock(&queue->lock);
    atomic_store(&job->cancelled, true);
    bool waiting = job->place == JOB_WAITING;
    if (waiting) {
        take_out(queue, job);
        note_wait(job);
    }
    pthread_mutex_unlock(&queue->lock);
    return waiting;
}

queue_load queue_load_now(job_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    queue_load load = queue->load;
    pthread_mutex_unlock(&queue->lock);
    return load;
}
