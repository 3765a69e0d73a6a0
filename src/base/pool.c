/* Parallel loops over cores that many runs share.
 *
 * The thread that starts a loop always works on it, so a loop never waits for the pool and loops may nest. Helpers join
 * only while fewer threads are at work than there are cores, and leave between two tasks when that stops being so. */
#include <stdlib.h>
#include <time.h>

#include "base/memory.h"
#include "base/run.h"

/* How long a thread looks for work before it sleeps. An EM step's serial part is shorter than this, and waking a
 * sleeping core of a virtual machine takes about as long. */
enum { SPIN_NANOSECONDS = 60000 };

static const double WORTH_A_CORE = 100e3; /* cycles in a task: about the time that it takes to wake one */

typedef struct loop {
    struct loop *next;
    fitd_run *run;
    fitd_task task;
    void *context;
    size_t count, scratch_bytes;
    atomic_size_t next_index;
    atomic_size_t first_failure; /* FITD_NONE while all is well */
    atomic_size_t helpers;
    bool closed; /* to helpers, since one could not get its scratch */
    fitd_error error;
} loop;

struct fitd_pool {
    pthread_mutex_t lock;
    pthread_cond_t wanted, finished;
    loop *loops; /* oldest first, so that helpers prefer outer loops, whose tasks are longer */
    size_t cores, started, spinning;
    atomic_size_t busy;
    atomic_size_t changes; /* counts the moments at which there may be new work for a helper */
    bool stopping;
    pthread_t threads[];
};

static int64_t nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* Waits briefly for `value` to become, or to stop being, `mark`. It does not yield: on a busy machine that gives away a
 * whole time slice, which is thousands of times the wait. */
static void spin(const atomic_size_t *value, size_t mark, bool until_equal)
{
    int64_t end = nanoseconds() + SPIN_NANOSECONDS;
    while ((atomic_load(value) == mark) != until_equal && nanoseconds() < end)
        continue;
}

static void note_failure(loop *self, size_t index, const fitd_error *error)
{
    pthread_mutex_t *lock = &self->run->root->account.lock;
    pthread_mutex_lock(lock);
    if (index < atomic_load(&self->first_failure)) {
        atomic_store(&self->first_failure, index);
        self->error = *error;
    }
    pthread_mutex_unlock(lock);
}

/* Indexes are handed out in order, so every task below a failed one still runs. Returns false if none was left. */
static bool run_next_task(loop *self, void *scratch)
{
    size_t index = atomic_fetch_add(&self->next_index, 1);
    if (index >= self->count || index > atomic_load(&self->first_failure))
        return false;
    fitd_run scope;
    fitd_scope_open(&scope, self->run);
    fitd_status status = fitd_check(&scope);
    if (status == FITD_OK)
        status = self->task(&scope, self->context, index, scratch);
    if (status != FITD_OK) {
        fitd_fail(&scope, status, NULL, "a part of the work failed");
        note_failure(self, index, &scope.error);
    }
    memory_release(&scope);
    return true;
}

/* Returns false if there was no memory for this thread's scratch. */
static bool help_with(fitd_pool *pool, loop *self)
{
    fitd_run scope;
    fitd_scope_open(&scope, self->run);
    void *scratch = self->scratch_bytes ? fitd_alloc(&scope, self->scratch_bytes, 1) : NULL;
    bool able = !fitd_failed(&scope);
    while (able && run_next_task(self, scratch) && atomic_load(&pool->busy) <= pool->cores)
        continue;
    memory_release(&scope);
    return able;
}

static loop *loop_in_need(const fitd_pool *pool)
{
    if (atomic_load(&pool->busy) >= pool->cores)
        return NULL;
    for (loop *each = pool->loops; each; each = each->next)
        if (!each->closed && atomic_load(&each->next_index) < each->count &&
            atomic_load(&each->first_failure) == FITD_NONE)
            return each;
    return NULL;
}

/* The pool is locked. */
static void call_helper(fitd_pool *pool)
{
    if (!loop_in_need(pool))
        return;
    atomic_fetch_add(&pool->changes, 1);
    if (pool->spinning == 0)
        pthread_cond_signal(&pool->wanted);
}

static void *helper(void *argument)
{
    fitd_pool *pool = argument;
    bool just_worked = false;
    pthread_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        loop *chosen = loop_in_need(pool);
        if (chosen) {
            atomic_fetch_add(&chosen->helpers, 1);
            atomic_fetch_add(&pool->busy, 1);
            call_helper(pool);
            pthread_mutex_unlock(&pool->lock);
            bool able = help_with(pool, chosen);
            pthread_mutex_lock(&pool->lock);
            chosen->closed |= !able;
            atomic_fetch_sub(&pool->busy, 1);
            if (atomic_fetch_sub(&chosen->helpers, 1) == 1)
                pthread_cond_broadcast(&pool->finished);
            just_worked = true;
        } else if (just_worked) {
            size_t seen = atomic_load(&pool->changes);
            pool->spinning++;
            pthread_mutex_unlock(&pool->lock);
            spin(&pool->changes, seen, false);
            pthread_mutex_lock(&pool->lock);
            pool->spinning--;
            just_worked = false;
        } else {
            pthread_cond_wait(&pool->wanted, &pool->lock);
        }
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static void publish(fitd_pool *pool, loop *self)
{
    pthread_mutex_lock(&pool->lock);
    loop **link = &pool->loops;
    while (*link)
        link = &(*link)->next;
    *link = self;
    call_helper(pool);
    pthread_mutex_unlock(&pool->lock);
}

/* Waits for the helpers' last tasks. If those are long, this core is lent out meanwhile, to their inner loops too. */
static void withdraw(fitd_pool *pool, loop *self)
{
    spin(&self->helpers, 0, true);
    pthread_mutex_lock(&pool->lock);
    loop **link = &pool->loops;
    while (*link != self)
        link = &(*link)->next;
    *link = self->next;
    if (atomic_load(&self->helpers) > 0) {
        atomic_fetch_sub(&pool->busy, 1);
        call_helper(pool);
        while (atomic_load(&self->helpers) > 0)
            pthread_cond_wait(&pool->finished, &pool->lock);
        atomic_fetch_add(&pool->busy, 1);
    }
    pthread_mutex_unlock(&pool->lock);
}

fitd_status fitd_parallel(fitd_run *run, size_t count, size_t scratch_bytes, fitd_task task, void *context)
{
    void *scratch = scratch_bytes ? fitd_alloc(run, scratch_bytes, 1) : NULL;
    if (scratch_bytes && !scratch)
        return run->error.status;
    loop self = {.run = run,
                 .task = task,
                 .context = context,
                 .count = count,
                 .scratch_bytes = scratch_bytes,
                 .first_failure = FITD_NONE};
    fitd_pool *pool = count > 1 && run->pool && run->pool->cores > 1 ? run->pool : NULL;
    if (pool)
        publish(pool, &self);
    while (run_next_task(&self, scratch))
        continue;
    if (pool)
        withdraw(pool, &self);
    fitd_free(scratch);
    if (atomic_load(&self.first_failure) == FITD_NONE)
        return FITD_OK;
    if (!fitd_failed(run))
        run->error = self.error;
    return run->error.status;
}

fitd_status fitd_parallel_if_long(fitd_run *run, size_t count, double cycles, fitd_task task, void *context)
{
    fitd_pool *pool = run->pool;
    run->pool = cycles >= WORTH_A_CORE ? pool : NULL;
    fitd_status status = fitd_parallel(run, count, 0, task, context);
    run->pool = pool;
    return status;
}

fitd_blocks fitd_cut(size_t rows, size_t unit, size_t most)
{
    size_t units = (rows + unit - 1) / unit;
    size_t size = units > most ? (units + most - 1) / most * unit : unit;
    return (fitd_blocks){.rows = rows, .count = (rows + size - 1) / size, .size = size};
}

void fitd_pool_enter(fitd_pool *pool)
{
    atomic_fetch_add(&pool->busy, 1);
}

void fitd_pool_leave(fitd_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    atomic_fetch_sub(&pool->busy, 1);
    call_helper(pool);
    pthread_mutex_unlock(&pool->lock);
}

fitd_pool *fitd_pool_create(size_t cores)
{
    fitd_pool *pool = calloc(1, sizeof *pool + cores * sizeof(pthread_t));
    if (!pool)
        return NULL;
    pool->cores = cores;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->wanted, NULL);
    pthread_cond_init(&pool->finished, NULL);
    /* One helper more than a lone loop can use stands in for a thread that waits in withdraw. */
    size_t wanted = cores > 1 ? cores : 0;
    while (pool->started < wanted && pthread_create(&pool->threads[pool->started], NULL, helper, pool) == 0)
        pool->started++;
    if (pool->started == wanted)
        return pool;
    fitd_pool_destroy(pool);
    return NULL;
}

void fitd_pool_destroy(fitd_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->wanted);
    pthread_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < pool->started; i++)
        pthread_join(pool->threads[i], NULL);
    pthread_cond_destroy(&pool->finished);
    pthread_cond_destroy(&pool->wanted);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}
