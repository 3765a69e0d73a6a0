/* The cores and the memory that all runs of a process share. */
#ifndef FITD_POOL_H
#define FITD_POOL_H

#include <stdatomic.h>
#include <stddef.h>

/* Prepares GSL and OpenBLAS for use from many threads. Call it once, before any other function of the library.
 * Returns NULL, or a static message if the OpenBLAS that was loaded is of a build that must not be used. */
const char *fitd_init(void);

/* For a log line: the instruction set of the inner loops, and the kernels that OpenBLAS chose. */
const char *fitd_instruction_set(void);
const char *fitd_blas_core(void);

/* Threads that lend idle cores to the parallel loops of any number of runs. */
typedef struct fitd_pool fitd_pool;

/* Returns NULL if the threads cannot be started. Destroy the pool only after its last run has ended. */
fitd_pool *fitd_pool_create(size_t cores);
void fitd_pool_destroy(fitd_pool *pool);

/* A thread must call these around its work on a run, so that the pool knows how many cores are idle. */
void fitd_pool_enter(fitd_pool *pool);
void fitd_pool_leave(fitd_pool *pool);

/* Bytes that runs may hold between them. Set `limit` and `setting`, and leave `used` to the runs. */
typedef struct fitd_budget {
    size_t limit;
    const char *setting; /* what a refusal calls the limit, so that its reader can find it; may be NULL */
    atomic_size_t used;
} fitd_budget;

#endif
