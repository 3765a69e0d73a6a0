/* Gathering a request's body, and calling its route. */
#include "server/job.h"

#include <math.h>
#include <string.h>

enum {
    FIRST_CAPACITY = 16 << 10,
    HUGE_PAGE = 2 << 20,
    BLOCK_OVERHEAD = 2048, /* more than the padding and the allocators' headers, and less than a page */
};

static const job_progress QUEUED = {"queued", 0, NAN}, READING = {"reading", 0, NAN};

/* Sets only what is read before it is written, since the runs' texts make a job large. */
void job_open(server_job *job, fitd_pool *pool, fitd_budget *budget)
{
    memset(job, 0, offsetof(server_job, run));
    job->progress = QUEUED;
    pthread_mutex_init(&job->mailbox, NULL);
    fitd_run_open(&job->run, pool, budget);
}

static void free_memory(server_job *job)
{
    if (job->has_reply)
        fitd_scope_close(&job->work, FITD_OK);
    fitd_run_close(&job->run);
}

void job_close(server_job *job)
{
    free_memory(job);
    pthread_mutex_destroy(&job->mailbox);
}

void job_clear(server_job *job)
{
    free_memory(job);
    fitd_run_open(&job->run, job->run.pool, job->run.account.budget);
    job->has_reply = false;
    job->request = (api_request){0};
    job->body_capacity = 0;
}

static bool resize_body(server_job *job, size_t capacity)
{
    char *body = fitd_resize(&job->run, job->request.body, capacity + API_BODY_PADDING, 1);
    if (!body)
        return false;
    job->request.body = body;
    job->body_capacity = capacity;
    return true;
}

/* Doubles, so that a large body is remapped only a few times. A mapping of whole huge pages is also placed on their
 * boundaries, which spares an upload most of its page faults. */
static size_t next_capacity(size_t needed, size_t expected)
{
    size_t capacity = needed + (needed > FIRST_CAPACITY ? needed : FIRST_CAPACITY);
    if (capacity > expected)
        capacity = expected;
    if (capacity < HUGE_PAGE / 2 || expected < 2 * HUGE_PAGE)
        return capacity;
    return (capacity + BLOCK_OVERHEAD + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE - BLOCK_OVERHEAD;
}

/* Where memory is short it takes less, down to `needed`. */
static bool grow_body(server_job *job, size_t needed, size_t expected)
{
    for (size_t spare = next_capacity(needed, expected) - needed; !resize_body(job, needed + spare); spare /= 8) {
        if (spare == 0)
            return false;
        fitd_recover(&job->run);
    }
    return true;
}

fitd_status job_append(server_job *job, const char *bytes, size_t size, size_t expected)
{
    api_request *request = &job->request;
    size_t needed = request->body_size + size;
    if (needed > job->body_capacity && !grow_body(job, needed, expected))
        return fitd_status_of(&job->run);
    memcpy(request->body + request->body_size, bytes, size);
    request->body_size = needed;
    return FITD_OK;
}

fitd_status job_seal(server_job *job)
{
    api_request *request = &job->request;
    if ((!request->body || job->body_capacity > request->body_size) && !resize_body(job, request->body_size))
        return fitd_status_of(&job->run);
    memset(request->body + request->body_size, 0, API_BODY_PADDING);
    return FITD_OK;
}

static void post(server_job *job, job_progress progress)
{
    pthread_mutex_lock(&job->mailbox);
    job->progress = progress;
    pthread_mutex_unlock(&job->mailbox);
}

job_progress job_latest_progress(server_job *job)
{
    pthread_mutex_lock(&job->mailbox);
    job_progress progress = job->progress;
    pthread_mutex_unlock(&job->mailbox);
    return progress;
}

typedef struct attempt {
    server_job *job;
    job_overseer overseer;
    atomic_bool stopped;
} attempt;

static bool is_cancelled(void *context)
{
    attempt *self = context;
    if (!atomic_load(&self->stopped) && self->overseer.must_stop(self->overseer.context))
        atomic_store(&self->stopped, true);
    return atomic_load(&self->stopped) || atomic_load(&self->job->cancelled);
}

static void note_progress(void *context, const char *stage, size_t iteration, double log_likelihood)
{
    post(((attempt *)context)->job, (job_progress){stage, iteration, log_likelihood});
}

/* A route uses the body up, so one that may have to start afresh gets a copy. */
static fitd_status serve(server_job *job, bool may_stop)
{
    api_request request = job->request;
    if (may_stop)
        request.body = fitd_copy(&job->work, request.body, request.body_size + API_BODY_PADDING, 1);
    else
        fitd_keep(&job->work, request.body);
    return request.body ? api_serve(&job->work, job->route, &request, &job->reply) : fitd_status_of(&job->work);
}

bool job_run(server_job *job, job_overseer overseer)
{
    attempt self = {.job = job, .overseer = overseer};
    fitd_scope_open(&job->work, &job->run);
    fitd_observe(&job->work, (fitd_observer){is_cancelled, job->watched ? note_progress : NULL, &self});
    post(job, READING);
    fitd_pool_enter(job->run.pool);
    fitd_status status = serve(job, overseer.may_stop);
    fitd_pool_leave(job->run.pool);
    fitd_observe(&job->work, (fitd_observer){0});

    bool stopped = atomic_load(&self.stopped);
    job->has_reply = status == FITD_OK && !stopped;
    if (!job->has_reply)
        fitd_scope_close(&job->work, stopped ? FITD_OK : status);
    if (stopped) {
        job->reply = (api_reply){0};
        fitd_forget_warnings(&job->run);
        post(job, QUEUED);
    }
    return !stopped;
}
