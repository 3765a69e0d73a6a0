/* A fixed number of threads that sleep until there is work of their kind. */
#ifndef SERVER_JOBS_WORKERS_H
#define SERVER_JOBS_WORKERS_H

#include <pthread.h>

typedef struct worker_group worker_group;

/* A thread that has lowered its priority is not allowed to raise it again. So it retires, and a new one replaces it. */
typedef enum worker_outcome { WORKER_IDLE, WORKER_WORKED, WORKER_RETIRED } worker_outcome;

/* Does one piece of work if there is any. It is entered and left with the lock held. */
typedef worker_outcome (*worker_task)(void *context);

/* `lock` guards the work, and the group too. Returns NULL if the threads cannot be started. */
worker_group *workers_start(const char *name, size_t size, pthread_mutex_t *lock, worker_task task, void *context);

/* Waits for the tasks that are under way. The lock is not held. */
void workers_stop(worker_group *group);

/* Releases the lock and wakes one thread. If that thread leaves work undone, it must wake the next. */
void workers_unlock_and_wake(worker_group *group);

#endif
