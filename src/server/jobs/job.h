/* One request's work on a route, with all the memory that it holds. Nothing here knows of connections. */
#ifndef SERVER_JOBS_JOB_H
#define SERVER_JOBS_JOB_H

#include <sys/queue.h>

#include "api/api.h"

typedef struct job_progress {
    const char *stage;
    size_t iteration;
    double log_likelihood; /* NaN while there is none */
} job_progress;

typedef struct server_job {
    fitd_pool *pool;
    fitd_budget *budget;
    const api_route *route;
    api_request request;
    size_t body_capacity;
    bool streams; /* the reply is an event stream, with progress */

    bool has_reply; /* if not, and it was not cancelled, the cause is the error of `run` */
    api_reply reply;

    atomic_bool cancelled;
    pthread_mutex_t progress_lock;
    job_progress progress;

    /* Used only by the queue. */
    TAILQ_ENTRY(server_job) link;
    enum { JOB_OUTSIDE, JOB_WAITING, JOB_ON_TRIAL } place;
    bool may_have_trial;
    double submitted, queue_ms;

    fitd_run run;  /* holds the request */
    fitd_run work; /* a scope, open from a successful run until the job is cleared: it holds the reply */
} server_job;

void job_open(server_job *job, fitd_pool *pool, fitd_budget *budget);
void job_close(server_job *job);

/* Frees the request and any reply, and forgets any failure. */
void job_clear(server_job *job);

/* Adds bytes to the body, charging for them as they come. `expected` is the most that the body will grow to. */
fitd_status job_append(server_job *job, const char *bytes, size_t size, size_t expected);

/* Ends the body, and gives back the room that it did not need. */
fitd_status job_seal(server_job *job);

typedef struct job_monitor {
    bool (*must_stop)(void *context); /* called at the work's every check, from any thread */
    void *context;
    bool may_stop; /* whether must_stop can ever return true */
} job_monitor;

/* Does the work. Returns false, with the job as it was before, if it must be run again: the monitor stopped it, or
 * memory ran short while `may_stop` made it hold a second copy of the body. */
bool job_run(server_job *job, job_monitor monitor);

job_progress job_latest_progress(server_job *job);

#endif
