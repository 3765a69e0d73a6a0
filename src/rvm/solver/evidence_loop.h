/* The iterations of both solvers on one working set, each checked against the evidence and written into the history. */
#ifndef RVM_SOLVER_EVIDENCE_LOOP_H
#define RVM_SOLVER_EVIDENCE_LOOP_H

#include "rvm/solver/machine.h"

typedef struct evidence_loop {
    rvm_machine *machine;
    const char *stage; /* for progress; NULL reports none */
    bool recording;    /* whether iterations count, and go into the history */
    size_t most_iterations;
    size_t entries; /* in the history */
    double *history;
    bool cut_short; /* by most_iterations */

    size_t change_limit; /* how many changes an iteration may make */
    double rescaling;    /* the log of the next factor to try on all variances at once */
    /* For each slot. */
    bool *frozen, *wanted;
    double *entry_ratio, *saved_variances, *saved_weights;
} evidence_loop;

fitd_status loop_open(rvm_machine *machine, size_t most_iterations, evidence_loop *loop);

/* Brings the Gram matrices and the posterior up to date after a change of the working set. */
fitd_status loop_refresh(evidence_loop *loop);

/* Brings the weights and the posterior up to date after a change of the variances or the rows. */
fitd_status loop_settle(evidence_loop *loop, double tolerance);

/* Reports the present evidence and, while recording, adds it to the history. */
fitd_status loop_record(evidence_loop *loop);

/* Each of these runs until an iteration gains less than `tolerance`, and may drop pruned functions from the working
 * set. */
fitd_status loop_reestimate(evidence_loop *loop, size_t most, double tolerance);
fitd_status loop_sequential(evidence_loop *loop, double tolerance);

#endif
