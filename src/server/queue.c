/* Slots take jobs in the order in which they came. There are four to a core, so that a short job need not wait for a
 * core's long one to end.
 *
 * Long jobs may still hold every slot, and nothing tells a long job from a short one before it has run. So while no
 * slot is free, a spare thread for each core gives waiting jobs with small bodies a trial. A short job ends within it.
 * Any other is stopped, keeps its place in the queue, and later starts afresh, which gives the same reply. */
#include "server/queue.h"

#include <stdlib.h>

#include "server/clock.h"

enum { SLOTS_PER_CORE = 4, TRIAL_BODY_SIZE = 256 << 10, MOST_TRIALS = 3 };

/* Seconds of processor time. A trial ends after the longer, or after the shorter if another job has had none yet. */
static const double SHORT_TRIAL = 0.01, LONG_TRIAL = 0.1;

/* Threads of one kind. Only one is called at a time, and it calls the next if work is left once it has taken its own.
 * So a burst of short jobs is run by the threads that are awake, without a wake-up for each. */
typedef struct crew {
    pthread_cond_t wanted;
    size_t asleep;
    bool called;
} crew;

struct job_queue {
    pthread_mutex_t lock;
    crew slots, spares;
    server_job *first, *last;
    size_t capacity, started;
    queue_load load;
    atomic_size_t untried;
    bool stopping;
    void (*ended)(server_job *job);
    pthread_t threads[];
};

static void append(job_queue *queue, server_job *job)
{
    job->previous = queue->last;
    job->next = NULL;
    *(queue->last ? &queue->last->next : &queue->first) = job;
    queue->last = job;
    job->place = JOB_WAITING;
    queue->load.waiting++;
    queue->untried += job->trials == 0;
}

static void take_out(job_queue *queue, server_job *job)
{
    *(job->previous ? &job->previous->next : &queue->first) = job->next;
    *(job->next ? &job->next->previous : &queue->last) = job->previous;
    job->place = JOB_OUTSIDE;
    queue->load.waiting--;
    queue->untried -= job->trials == 0;
}

static void note_wait(server_job *job)
{
    job->queue_ms = (clock_now() - job->submitted) * 1e3;
}

static bool trials_are_due(const job_queue *queue)
{
    return queue->load.running == queue->load.slots && queue->first;
}

/* Unlocks first, or the woken thread would at once wait for the lock. */
static void unlock_and_call(job_queue *queue)
{
    crew *due = trials_are_due(queue) ? &queue->spares : &queue->slots;
    bool calling = queue->first && due->asleep > 0 && !due->called;
    due->called |= calling;
    pthread_mutex_unlock(&queue->lock);
    if (calling)
        pthread_cond_signal(&due->wanted);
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
    server_job *job = queue->first;
    while (job && job->place != JOB_WAITING)
        job = job->next;
    return job;
}

static void run_in_slot(job_queue *queue, server_job *job)
{
    take_out(queue, job);
    queue->load.running++;
    unlock_and_call(queue);
    note_wait(job);
    job_run(job);
    pthread_mutex_lock(&queue->lock);
    queue->load.running--;
    hand_back(queue, job);
}

/* The newest of those with the fewest trials, so that a burst of long jobs does not delay a short one that follows. */
static server_job *next_for_trial(const job_queue *queue)
{
    server_job *chosen = NULL;
    unsigned fewest = trials_are_due(queue) ? MOST_TRIALS : 0;
    for (server_job *job = queue->last; job && fewest > 0; job = job->previous) {
        if (job->place == JOB_WAITING && job->trials < fewest) {
            chosen = job;
            fewest = job->trials;
        }
    }
    return chosen;
}

typedef struct trial {
    job_queue *queue;
    clockid_t processor_clock;
    double began, processor_began;
} trial;

static double processor_time(const trial *self)
{
    return clock_seconds(self->processor_clock) - self->processor_began;
}

/* The wall clock is asked first because it costs no system call. */
static bool trial_is_over(void *context)
{
    const trial *self = context;
    double allowed = atomic_load(&self->queue->untried) > 0 ? SHORT_TRIAL : LONG_TRIAL;
    return clock_now() - self->began > allowed && processor_time(self) > allowed;
}

static void run_on_trial(job_queue *queue, server_job *job)
{
    queue->untried -= job->trials++ == 0;
    job->place = JOB_ON_TRIAL;
    unlock_and_call(queue);
    trial self = {.queue = queue, .began = clock_now()};
    pthread_getcpuclockid(pthread_self(), &self.processor_clock);
    self.processor_began = clock_seconds(self.processor_clock);
    note_wait(job);
    bool finished = job_try(job, trial_is_over, &self);
    pthread_mutex_lock(&queue->lock);
    if (finished || atomic_load(&job->cancelled)) {
        job->status = finished ? job->status : FITD_CANCELLED;
        take_out(queue, job);
        hand_back(queue, job);
        return;
    }
    if (processor_time(&self) > LONG_TRIAL)
        job->trials = MOST_TRIALS;
    job->place = JOB_WAITING;
    unlock_and_call(queue);
    pthread_mutex_lock(&queue->lock);
}

static void sleep_until_called(job_queue *queue, crew *own)
{
    own->asleep++;
    pthread_cond_wait(&own->wanted, &queue->lock);
    own->asleep--;
    own->called = false;
}

static void *work(job_queue *queue, crew *own, server_job *(*choose)(const job_queue *),
                  void (*run)(job_queue *, server_job *))
{
    pthread_mutex_lock(&queue->lock);
    while (!queue->stopping) {
        server_job *job = choose(queue);
        if (job)
            run(queue, job);
        else
            sleep_until_called(queue, own);
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

static void *slot_thread(void *argument)
{
    job_queue *queue = argument;
    pthread_setname_np(pthread_self(), "fitd-slot");
    return work(queue, &queue->slots, oldest_waiting, run_in_slot);
}

static void *spare_thread(void *argument)
{
    job_queue *queue = argument;
    pthread_setname_np(pthread_self(), "fitd-trial");
    return work(queue, &queue->spares, next_for_trial, run_on_trial);
}

job_queue *queue_create(size_t cores, size_t capacity, void (*ended)(server_job *job))
{
    size_t slots = cores * SLOTS_PER_CORE, threads = slots + cores;
    job_queue *queue = calloc(1, sizeof *queue + threads * sizeof(pthread_t));
    if (!queue)
        return NULL;
    pthread_mutex_init(&queue->lock, NULL);
    pthread_cond_init(&queue->slots.wanted, NULL);
    pthread_cond_init(&queue->spares.wanted, NULL);
    queue->capacity = capacity;
    queue->load.slots = slots;
    queue->ended = ended;
    for (; queue->started < threads; queue->started++) {
        void *(*body)(void *) = queue->started < slots ? slot_thread : spare_thread;
        if (pthread_create(&queue->threads[queue->started], NULL, body, queue) != 0) {
            queue_stop(queue);
            queue_destroy(queue);
            return NULL;
        }
    }
    return queue;
}

void queue_stop(job_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    queue->stopping = true;
    pthread_cond_broadcast(&queue->slots.wanted);
    pthread_cond_broadcast(&queue->spares.wanted);
    pthread_mutex_unlock(&queue->lock);
    for (size_t i = 0; i < queue->started; i++)
        pthread_join(queue->threads[i], NULL);
}

void queue_destroy(job_queue *queue)
{
    pthread_cond_destroy(&queue->slots.wanted);
    pthread_cond_destroy(&queue->spares.wanted);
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
    job->trials = job->request.body_size <= TRIAL_BODY_SIZE ? 0 : MOST_TRIALS;
    pthread_mutex_lock(&queue->lock);
    bool taken = !has_no_room(queue);
    if (taken)
        append(queue, job);
    unlock_and_call(queue);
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
        job->status = FITD_CANCELLED;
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
