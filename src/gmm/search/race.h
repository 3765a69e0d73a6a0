/* Running EM from several starts on the sample, and giving up on those that fall behind. */
#ifndef GMM_SEARCH_RACE_H
#define GMM_SEARCH_RACE_H

#include "gmm/search/champion.h"
#include "gmm/search/starts.h"

typedef struct race_plan {
    size_t heat;      /* iterations that every start is given */
    size_t finalists; /* runs that are taken to the end */
    double precision; /* the gain still to come at which a run ends, in rows' worth of log-likelihood */
    double bar;       /* a merit below which precision matters less, since some other fit has it */
} race_plan;

/* Races the starts in the champion's structure. `*improved` says whether the winner is a better optimum than it
 * held. */
fitd_status race(fitd_run *run, const gmm_problem *problem, const race_plan *plan, const gmm_start *starts,
                 size_t count, champion *best, bool *improved);

#endif
