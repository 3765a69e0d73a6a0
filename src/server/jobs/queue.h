/* The job slots, and the jobs that wait for one. */
#ifndef SERVER_JOBS_QUEUE_H
#define SERVER_JOBS_QUEUE_H

#include "server/jobs/job.h"

typedef struct job_queue job_queue;

typedef struct queue_load {
    size_t slots, running, waiting;
} queue_load;

/* `ended` is called once for each submitted job, on the thread that ran it, unless queue_cancel took the job out.
 * Returns NULL if the threads cannot be started. */
job_queue *queue_create(size_t cores, size_t capacity, void (*ended)(server_job *job));

/* Every job must have ended. Once its threads are stopped, the queue can still be asked for its load. */
void queue_stop(job_queue *queue);
void queue_destroy(job_queue *queue);

/* Returns false if every slot is taken and `capacity` jobs wait already. */
bool queue_submit(job_queue *queue, server_job *job);
bool queue_is_full(job_queue *queue);

/* Asks a job to stop. Returns true if it was still waiting, and so has ended here and now. */
bool queue_cancel(job_queue *queue, server_job *job);

queue_load queue_load_now(job_queue *queue);

#endif
