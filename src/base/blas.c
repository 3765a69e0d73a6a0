/* Making GSL and OpenBLAS safe to call from many threads.
 *
 * Each call of a matrix routine takes a buffer from a table in OpenBLAS, which has two for each of the MAX_THREADS that
 * it was built for. Version 0.3.21 corrupts that table when it overflows, so we count the buffers.
 *
 * A semaphore around every call would slow a small fit by a tenth. So half of the buffers are reserved, each for the life
 * of one thread, and only threads that come after those wait for the other half, call by call. */
#include "base/blas.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>

#include <gsl/gsl_errno.h>

#include "fitd/pool.h"

/* OpenBLAS declares these in cblas.h, which another BLAS may have replaced. */
void openblas_set_num_threads(int threads);
int openblas_get_num_threads(void);
int openblas_get_parallel(void);
char *openblas_get_config(void);
char *openblas_get_corename(void);

enum { SERIAL_BUILD, PTHREAD_BUILD, OPENMP_BUILD }; /* what openblas_get_parallel returns */

static sem_t reservable, shared;
static pthread_key_t reservation; /* set in a thread that has one, so that its end gives the buffer back */
static _Thread_local enum { NOT_YET_CALLED, HAS_RESERVED, SHARES } this_thread;

static void give_back(void *semaphore)
{
    sem_post(semaphore);
}

/* OpenBLAS has started threads of its own before main, and each of those keeps a buffer. */
static unsigned free_buffers(void)
{
    static const char SETTING[] = "MAX_THREADS=";
    const char *found = strstr(openblas_get_config(), SETTING);
    long most_threads = found ? strtol(found + strlen(SETTING), NULL, 10) : 0;
    long count = 2 * most_threads - openblas_get_num_threads();
    return count > 1 ? (unsigned)count : 1;
}

#define WANTED_BUILD "; use its pthread build, which on Debian is the package libopenblas0-pthread"

const char *fitd_init(void)
{
    unsigned buffers = free_buffers(), reserved = pthread_key_create(&reservation, give_back) == 0 ? buffers / 2 : 0;
    sem_init(&reservable, 0, reserved);
    sem_init(&shared, 0, buffers - reserved);
    gsl_set_error_handler_off(); /* the default aborts */
    openblas_set_num_threads(1); /* the pool owns the cores */
    switch (openblas_get_parallel()) {
    case PTHREAD_BUILD:
        return NULL;
    case SERIAL_BUILD:
        return "this is the serial build of OpenBLAS, which gives wrong results when threads share it" WANTED_BUILD;
    default:
        return "this is the OpenMP build of OpenBLAS, which starts a team of threads for each caller" WANTED_BUILD;
    }
}

const char *fitd_blas_core(void)
{
    return openblas_get_corename();
}

void blas_enter(void)
{
    if (this_thread == NOT_YET_CALLED)
        this_thread =
            sem_trywait(&reservable) == 0 && pthread_setspecific(reservation, &reservable) == 0 ? HAS_RESERVED : SHARES;
    while (this_thread == SHARES && sem_wait(&shared) != 0)
        continue; /* a signal interrupted it */
}

void blas_leave(void)
{
    if (this_thread == SHARES)
        sem_post(&shared);
}
