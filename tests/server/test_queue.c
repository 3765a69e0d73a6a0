/* Short jobs end while long ones hold every slot.
 *
 * This program replaces api_serve with work of a known length: a job's body begins with its seconds of processor time. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "server/jobs/queue.h"
#include "server/process/clock.h"
#include "support/suite.h"

enum { SLOTS = 4, MEBIBYTE = 1 << 20, PATIENCE_SECONDS = 60 };

typedef struct test_job {
    server_job job; /* first, so that a pointer to it is one to the whole */
    atomic_bool ended;
} test_job;

static fitd_budget budget;
static fitd_pool *pool;
static job_queue *queue;
static test_job *long_jobs[SLOTS];
static atomic_size_t long_runs;

fitd_status api_serve(fitd_run *run, const api_route *route, api_request *request, api_reply *reply)
{
    (void)route;
    (void)reply;
    double seconds;
    memcpy(&seconds, request->body, sizeof seconds);
    long_runs += isinf(seconds) != 0;
    double end = clock_seconds(CLOCK_THREAD_CPUTIME_ID) + seconds;
    while (fitd_check(run) == FITD_OK && clock_seconds(CLOCK_THREAD_CPUTIME_ID) < end)
        continue;
    return fitd_status_of(run);
}

static void note_end(server_job *job)
{
    ((test_job *)job)->ended = true;
}

#define await(condition)                                                                                               \
    for (double end = clock_now() + PATIENCE_SECONDS; !(condition); usleep(500))                                       \
    ck_assert_msg(clock_now() < end, "gave up waiting until %s", #condition)

static test_job *submit(double seconds, size_t body_size)
{
    test_job *self = calloc(1, sizeof *self);
    char *body = memcpy(calloc(1, body_size), &seconds, sizeof seconds);
    job_open(&self->job, pool, &budget);
    ck_assert(job_append(&self->job, body, body_size, body_size) == FITD_OK && job_seal(&self->job) == FITD_OK);
    ck_assert(queue_submit(queue, &self->job));
    free(body);
    return self;
}

/* Waits for the job, frees it, and says whether it had a reply. */
static bool finish(test_job *self)
{
    await(self->ended);
    bool has_reply = self->job.has_reply;
    job_close(&self->job);
    free(self);
    return has_reply;
}

static void cancel(test_job *self)
{
    if (queue_cancel(queue, &self->job))
        self->ended = true;
    ck_assert(!finish(self));
}

static void fill_every_slot(size_t memory)
{
    budget.limit = memory;
    pool = fitd_pool_create(1);
    queue = queue_create(1, 64, note_end);
    for (size_t i = 0; i < SLOTS; i++)
        long_jobs[i] = submit(INFINITY, 8);
    await(long_runs == SLOTS);
}

static void free_every_slot(void)
{
    for (size_t i = 0; i < SLOTS; i++)
        cancel(long_jobs[i]);
}

static void stop(void)
{
    queue_stop(queue);
    queue_destroy(queue);
    fitd_pool_destroy(pool);
    ck_assert_uint_eq(budget.used, 0);
}

START_TEST(a_short_job_ends_amid_a_stream_of_tiny_ones)
{
    fill_every_slot(64 * MEBIBYTE);
    for (size_t round = 0; round < 5; round++) {
        test_job *job = submit(0.03, round % 2 ? 8 : 2 * MEBIBYTE);
        await(finish(submit(0, 8)) && job->ended);
        ck_assert(finish(job));
    }
    free_every_slot();
    stop();
}
END_TEST

START_TEST(a_long_job_has_one_trial_and_keeps_its_place)
{
    enum { WAITING = 3 };
    fill_every_slot(64 * MEBIBYTE);
    test_job *waiting[WAITING];
    for (size_t i = 0; i < WAITING; i++)
        waiting[i] = submit(INFINITY, 8);
    await(long_runs == SLOTS + WAITING);
    for (size_t i = 0; i < 4; i++)
        ck_assert(finish(submit(0.05, 8)));
    ck_assert_uint_eq(long_runs, SLOTS + WAITING);
    ck_assert_uint_eq(queue_load_now(queue).waiting, WAITING);
    for (size_t i = 0; i < WAITING; i++)
        cancel(waiting[i]);
    free_every_slot();
    stop();
}
END_TEST

/* There is room for the body, but not for a trial's copy of it. */
START_TEST(a_job_without_memory_for_a_trial_waits_for_a_slot)
{
    fill_every_slot(3 * MEBIBYTE);
    test_job *job = submit(0, 2 * MEBIBYTE);
    for (size_t i = 0; i < 4; i++)
        ck_assert(finish(submit(0.01, 8)));
    ck_assert(!job->ended);
    free_every_slot();
    ck_assert(finish(job));
    stop();
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_short_job_ends_amid_a_stream_of_tiny_ones);
    tcase_add_test(tests, a_long_job_has_one_trial_and_keeps_its_place);
    tcase_add_test(tests, a_job_without_memory_for_a_trial_waits_for_a_slot);
}
