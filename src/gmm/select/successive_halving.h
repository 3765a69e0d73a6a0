/* Running EM from several starts on the sample, and giving up on those that fall behind. */
#ifndef GMM_SELECT_SUCCESSIVE_HALVING_H
#define GMM_SELECT_SUCCESSIVE_HALVING_H

#include "gmm/select/best_fit.h"
#include "gmm/starts/starts.h"

typedef struct halving_plan {
    size_t round_length; /* iterations that every start is given */
    size_t finalists;    /* runs that are taken to the end */
    double precision;    /* the gain still to come at which a run ends, in rows' worth of log-likelihood */
    double threshold;    /* a objective below which precision matters less, since some other fit has it */
} halving_plan;

/* Compares the starts in the best fit's structure. `*improved` says whether the winner is a better optimum than it
 * held. */
fitd_status successive_halving(fitd_run *run, const gmm_setup *setup, const halving_plan *plan, const gmm_start *starts,
                               size_t count, best_fit *best, bool *improved);

#endif
