/* Telling a real fit from one that owes its likelihood to a spike or to rounding. */
#ifndef GMM_SEARCH_SOUNDNESS_H
#define GMM_SEARCH_SOUNDNESS_H

#include "gmm/problem/problem.h"

typedef struct verdict {
    bool doubtful;   /* a component is a spike on a few rows, or has none: any sound fit is better */
    double unearned; /* the part of the log-likelihood that comes from spikes, on outliers or on recorded values */
} verdict;

fitd_status soundness_judge(fitd_run *run, const gmm_problem *problem, const em_run *em, verdict *result);

/* Whether one fit ranks above another. A sound one is above a doubtful one, whichever scores better. */
static inline bool soundness_prefers(bool doubtful, bool other_doubtful, bool scores_better)
{
    return doubtful != other_doubtful ? other_doubtful : scores_better;
}

#endif
