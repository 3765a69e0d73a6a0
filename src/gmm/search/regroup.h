/* Starts made from a fit, by splitting components that hold two groups and dropping those that are least needed. */
#ifndef GMM_SEARCH_REGROUP_H
#define GMM_SEARCH_REGROUP_H

#include "gmm/search/starts.h"

typedef struct regroup_part {
    double split_gain; /* of its best split, over that of splitting a true Gaussian; −∞ if it cannot be split */
    double evidence;   /* what that split gains, as a multiple of what noise alone would */
    double drop_loss;  /* +∞ if it cannot be dropped */
    size_t heir;       /* the component that lies closest to it */
    size_t rows;
    double weight; /* of its rows, if it can be split */
} regroup_part;

/* Whether the halves of its split look like two groups. */
static inline bool regroup_is_clear(const regroup_part *part)
{
    return part->evidence > 1;
}

/* How the rows of the sample lie under a fit. */
typedef struct regrouping {
    const gmm_problem *problem;
    size_t components;
    regroup_part *parts;
    size_t split_count, *splits; /* the components that can be split, best first */
    size_t drop_count, *drops;   /* those that can be dropped, least needed first */
    int32_t *labels, *seconds;   /* each row's best and second best component */
    bool *leaves;                /* whether the row goes to the new half if its component is split */
} regrouping;

/* `round` varies the random choices. */
fitd_status regroup_study(fitd_run *run, const gmm_problem *problem, const fitd_gmm *fit, size_t round,
                          regrouping *self);

/* The start in which some components are dropped and others are split. New halves take the places of dropped ones
 * first. At most one more may be dropped than is split, and no dropped one's heir may be dropped too. */
fitd_status regroup_start(fitd_run *run, const regrouping *self, const size_t *drops, size_t drop_count,
                          const size_t *splits, size_t split_count, gmm_start *result);

/* Whether a component is plainly not one Gaussian. A row of many groups is such, though halving it gains nothing.
 * `evidence` is how many times BIC's charge for a component that must show by. */
bool regroup_is_lumpy(const regrouping *self, double evidence);

#endif
