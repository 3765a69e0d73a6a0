/* The processes of a job, and all that passes between them. Only ranks.c knows MPI.
 *
 * File i belongs to rank i mod N. Rank 0 puts questions, and gets an answer for each file. These are tagged messages
 * and not collectives, because a fit's passes begin inside parallel tasks, in no fixed order. */
#ifndef MPI_RANKS_H
#define MPI_RANKS_H

#include <pthread.h>

#include "fitd/gmm_parts.h"

/* The answer belongs to `run`. It does not return from a failure, but calls ranks_fail. */
typedef fitd_message (*ranks_answerer)(fitd_run *run, void *context, size_t file, int topic, fitd_message question);

typedef struct ranks {
    int own, count;
    size_t files; /* the caller sets this and the next two before any question */
    ranks_answerer answer;
    void *context;

    /* For ranks.c alone. */
    pthread_mutex_t asking, failing;
    pthread_t watcher;
    atomic_bool is_closing;
} ranks;

void ranks_open(ranks *self, int *argc, char ***argv);

/* Waits for all ranks. */
void ranks_close(ranks *self);

static inline bool ranks_owns(const ranks *self, size_t file)
{
    return file % (size_t)self->count == (size_t)self->own;
}

/* For rank 0, from any thread. A topic is a small number that is not negative. The answers belong to `run`. */
void ranks_ask(ranks *self, fitd_run *run, int topic, fitd_message question, fitd_message *answers);

/* For the other ranks: answers questions until rank 0 dismisses them. */
void ranks_serve(ranks *self, fitd_run *run);
void ranks_dismiss(ranks *self);

/* Ends the whole job. Of the ranks that call it, only the first has its message printed. */
_Noreturn void ranks_fail(ranks *self, const char *message);

#endif
