/* Working with a run: scopes, errors, memory and parallel loops.
 *
 * A run owns what is allocated from it, and closing the run frees all of that. A function that needs scratch opens a
 * scope, which is a run inside a run, and so needs no clean-up code. */
#ifndef BASE_RUN_H
#define BASE_RUN_H

#include <pthread.h>

#include "fitd/run.h"

#define FITD_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Defined here only so that a scope can live on the stack. Nothing outside base/ names a member. */
struct fitd_run {
    fitd_pool *pool;
    fitd_observer observer;
    fitd_error error;
    size_t warning_count;
    fitd_warning warnings[FITD_MAX_WARNINGS];
    struct fitd_run *parent, *root;
    struct fitd_block *blocks;
    size_t lent; /* charged for memory that another library allocates */
    struct {
        fitd_budget *budget;
        pthread_mutex_t lock;
        size_t held, reserved; /* the budget is charged the larger */
    } account;                 /* in the root alone */
};

/* As fitd_run_create and fitd_run_destroy, in the caller's own storage. An open run must not be moved. */
void fitd_run_open(fitd_run *run, fitd_pool *pool, fitd_budget *budget);
void fitd_run_close(fitd_run *run);

/* Closing a scope frees its memory, hands its warnings and, unless `status` is FITD_OK, its error to the parent, and
 * returns `status`. */
void fitd_scope_open(fitd_run *scope, fitd_run *parent);
fitd_status fitd_scope_close(fitd_run *scope, fitd_status status);

static inline fitd_run *fitd_parent_of(const fitd_run *scope)
{
    return scope->parent;
}

/* Errors and warnings */

/* Records a failure, unless the run has one already, and returns the run's status. `field` may be NULL. */
fitd_status fitd_fail(fitd_run *run, fitd_status status, const char *field, const char *format, ...) FITD_PRINTF(4);
fitd_status fitd_fail_as(fitd_run *run, fitd_status status, const char *code, const char *field, const char *format,
                         ...) FITD_PRINTF(5);

/* Says where the recorded failure lies, and returns its status. FITD_NONE leaves a place as it was. */
fitd_status fitd_locate(fitd_run *run, size_t row, size_t line, size_t column);

static inline fitd_status fitd_status_of(const fitd_run *run)
{
    return run->error.status;
}

static inline bool fitd_failed(const fitd_run *run)
{
    return run->error.status != FITD_OK;
}

void fitd_warn(fitd_run *run, const char *code, size_t column, const char *format, ...) FITD_PRINTF(4);

/* Cancelling and progress */

/* FITD_OK, or FITD_CANCELLED once the observer has asked for a stop. Call it at least every few milliseconds. */
fitd_status fitd_check(fitd_run *run);
void fitd_report(const fitd_run *run, const char *stage, size_t iteration, double log_likelihood);

/* Memory
 *
 * A failed call returns NULL and records FITD_TOO_LARGE if this run alone would pass the budget, or else FITD_BUSY. So
 * several allocations need only one check of fitd_failed. Blocks are aligned to 64 bytes. */

/* a × b and a + b, or SIZE_MAX, which no budget allows, if that overflows. */
static inline size_t fitd_times(size_t a, size_t b)
{
    size_t product;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

static inline size_t fitd_plus(size_t a, size_t b)
{
    size_t sum;
    return __builtin_add_overflow(a, b, &sum) ? SIZE_MAX : sum;
}

void *fitd_alloc(fitd_run *run, size_t count, size_t size);
void *fitd_alloc_zero(fitd_run *run, size_t count, size_t size);
void *fitd_copy(fitd_run *run, const void *source, size_t count, size_t size);

/* As realloc: `block` may be NULL, and stays valid on failure. It stays with the run that owns it. */
void *fitd_resize(fitd_run *run, void *block, size_t count, size_t size);

/* Frees a block before its run ends. NULL is allowed. */
void fitd_free(void *block);

/* Makes `owner`, a scope or the root of the same run, the owner of a block. Safe from a parallel task. */
void fitd_keep(fitd_run *owner, void *block);

/* Charges for memory that another library will allocate, until `run` closes. */
fitd_status fitd_charge(fitd_run *run, size_t bytes);

/* Parallel loops */

/* `scope` is closed when the task returns. `scratch` is the thread's own, and holds whatever the last task left. */
typedef fitd_status (*fitd_task)(fitd_run *scope, void *context, size_t index, void *scratch);

/* Runs tasks 0 to count − 1 on the calling thread and on any idle cores, checking for a cancel before each. Loops may
 * nest. If tasks fail, the error is that of the lowest index. Tasks' warnings are dropped, since their order would
 * depend on timing. Waking a core costs some microseconds, so give each task at least 20 µs of work. */
fitd_status fitd_parallel(fitd_run *run, size_t count, size_t scratch_bytes, fitd_task task, void *context);

/* The same, for tasks of about `cycles` each: all stays on the calling thread unless they are worth waking a core. */
fitd_status fitd_parallel_if_long(fitd_run *run, size_t count, double cycles, fitd_task task, void *context);

/* A cut of `rows` rows into blocks, which depends on its arguments alone and so not on the number of threads. */
typedef struct fitd_blocks {
    size_t rows, count, size;
} fitd_blocks;

/* At most `most` blocks, each but the last a multiple of `unit` rows. */
fitd_blocks fitd_cut(size_t rows, size_t unit, size_t most);

static inline size_t fitd_block_begin(fitd_blocks blocks, size_t index)
{
    return index * blocks.size;
}

static inline size_t fitd_block_end(fitd_blocks blocks, size_t index)
{
    return index + 1 == blocks.count ? blocks.rows : (index + 1) * blocks.size;
}

#endif
