/* The iterations of both solvers on one pool, each checked against the evidence and written into the history. */
#ifndef RVM_ASCENT_H
#define RVM_ASCENT_H

#include "rvm/machine.h"

typedef struct rvm_ascent {
    rvm_machine *machine;
    const char *stage; /* for progress; NULL reports none */
    bool recording;    /* whether iterations count, and go into the history */
    size_t most_iterations;
    size_t entries; /* in the history */
    double *history;
    bool cut_short; /* by most_iterations */

    size_t trust;  /* how many changes an iteration may make */
    double stride; /* the log of the next factor to try on all variances at once */
    /* For each slot. */
    bool *frozen, *wanted;
    double *promise, *saved_variances, *saved_weights;
} rvm_ascent;

fitd_status ascent_open(rvm_machine *machine, size_t most_iterations, rvm_ascent *ascent);

/* Brings the Gram matrices and the posterior up to date after a change of the pool. */
fitd_status ascent_take_pool(rvm_ascent *ascent);

/* Brings the weights and the posterior up to date after a change of the variances or the rows. */
fitd_status ascent_settle(rvm_ascent *ascent, double tolerance);

/* Reports the present evidence and, while recording, adds it to the history. */
fitd_status ascent_note(rvm_ascent *ascent);

/* Each of these runs until an iteration gains less than `tolerance`, and may drop pruned functions from the pool. */
fitd_status ascent_reestimate(rvm_ascent *ascent, size_t most, double tolerance);
fitd_status ascent_sequential(rvm_ascent *ascent, double tolerance);

/* The log evidence in the user's units. */
double ascent_evidence(const rvm_machine *machine);

#endif
