/* Calling a job's route, with an observer that passes on cancellation and progress. */
#include "server/jobs/job.h"

#include <math.h>
#include <string.h>

static const job_progress QUEUED = {"queued", 0, NAN}, READING = {"reading", 0, NAN};

/* Sets only what is read before it is written, since the runs' texts make a job large. */
void job_open(server_job *job, fitd_pool *pool, fitd_budget *budget)
{
    memset(job, 0, offsetof(server_job, run));
    job->pool = pool;
    job->budget = budget;
    job->progress = QUEUED;
    pthread_mutex_init(&job->progress_lock, NULL);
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
    pthread_mutex_destroy(&job->progress_lock);
}

void job_clear(server_job *job)
{
    free_memory(job);
    fitd_run_open(&job->run, job->pool, job->budget);
    job->has_reply = false;
    job->request = (api_request){0};
    job->body_capacity = 0;
}

static void set_progress(server_job *job, job_progress progress)
{
    pthread_mutex_lock(&job->progress_lock);
    job->progress = progress;
    pthread_mutex_unlock(&job->progress_lock);
}

job_progress job_latest_progress(server_job *job)
{
    pthread_mutex_lock(&job->progress_lock);
    job_progress progress = job->progress;
    pthread_mutex_unlock(&job->progress_lock);
    return progress;
}

typedef struct attempt {
    server_job *job;
    job_monitor monitor;
    atomic_bool stopped;
} attempt;

static bool is_cancelled(void *context)
{
    attempt *self = context;
    if (!atomic_load(&self->stopped) && self->monitor.must_stop(self->monitor.context))
        atomic_store(&self->stopped, true);
    return atomic_load(&self->stopped) || atomic_load(&self->job->cancelled);
}

static void note_progress(void *context, const char *stage, size_t iteration, double log_likelihood)
{
    set_progress(((attempt *)context)->job, (job_progress){stage, iteration, log_likelihood});
}

/* A route frees the body, so a job that may be stopped and run again works on a copy. */
static fitd_status serve(server_job *job, bool may_stop)
{
    api_request request = job->request;
    if (may_stop)
        request.body = fitd_copy(&job->work, request.body, request.body_size + API_BODY_PADDING, 1);
    else
        fitd_keep(&job->work, request.body);
    return request.body ? api_serve(&job->work, job->route, &request, &job->reply) : fitd_status_of(&job->work);
}

static bool lacked_memory(fitd_run *run, fitd_status status)
{
    return status == FITD_BUSY ||
           (status == FITD_TOO_LARGE && strcmp(api_error_code(fitd_error_of(run)), "memory_limit") == 0);
}

bool job_run(server_job *job, job_monitor monitor)
{
    attempt self = {.job = job, .monitor = monitor};
    fitd_scope_open(&job->work, &job->run);
    fitd_observe(&job->work, (fitd_observer){is_cancelled, job->streams ? note_progress : NULL, &self});
    set_progress(job, READING);
    fitd_pool_enter(job->pool);
    fitd_status status = serve(job, monitor.may_stop);
    fitd_pool_leave(job->pool);
    fitd_observe(&job->work, (fitd_observer){0});

    bool stopped = atomic_load(&self.stopped) || (monitor.may_stop && lacked_memory(&job->work, status));
    job->has_reply = status == FITD_OK && !stopped;
    if (!job->has_reply)
        fitd_scope_close(&job->work, stopped ? FITD_OK : status);
    if (stopped) {
        job->reply = (api_reply){0};
        fitd_forget_warnings(&job->run);
        set_progress(job, QUEUED);
    }
    return !stopped;
}
