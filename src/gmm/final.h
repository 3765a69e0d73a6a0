/* The run whose history the caller sees: EM over all rows, from one start to the end. */
#ifndef GMM_FINAL_H
#define GMM_FINAL_H

#include "gmm/soundness.h"

typedef struct final_run {
    em_rules rules;
    em_run em;
    size_t room;     /* for entries */
    double *history; /* em.iterations + 1 entries, on the kept columns */
    fitd_gmm *trace; /* likewise, if the options ask for it */
    size_t moved;    /* components that owned no row, and were moved */
    verdict verdict;
} final_run;

/* Each sets `*result` to a run that belongs to `run`. Its state is EM_INVALID if the start has no finite likelihood. */

/* From the start that the search chose. */
fitd_status final_from_search(fitd_run *run, const gmm_problem *problem, fitd_gmm_structure structure,
                              const fitd_gmm *start, final_run **result);

/* From the caller's `init`. */
fitd_status final_from_init(fitd_run *run, const gmm_problem *problem, fitd_gmm_structure structure,
                            final_run **result);

#endif
