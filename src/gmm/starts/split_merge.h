/* Starts made from a fit, by splitting components that hold two groups and dropping those that are least needed. */
#ifndef GMM_STARTS_SPLIT_MERGE_H
#define GMM_STARTS_SPLIT_MERGE_H

#include "gmm/starts/starts.h"

typedef struct split_merge_part {
    double split_gain; /* of its best split, over that of splitting a true Gaussian; −∞ if it cannot be split */
    double evidence;   /* what that split gains, as a multiple of what noise alone would */
    double drop_loss;  /* +∞ if it cannot be dropped */
    size_t nearest;    /* the component that lies closest to it */
    size_t rows, *members;
    double weight; /* of its rows, if it can be split */
} split_merge_part;

/* Whether the halves of its split look like two groups. */
static inline bool split_merge_is_clear(const split_merge_part *part)
{
    return part->evidence > 1;
}

/* How the rows of the sample lie under a fit. */
typedef struct split_merge {
    const gmm_setup *setup;
    size_t components;
    split_merge_part *parts;
    size_t split_count, *splits; /* the components that can be split, best first */
    size_t drop_count, *drops;   /* those that can be dropped, least needed first */
    int32_t *labels, *seconds;   /* each row's best and second best component */
    size_t *members;             /* the rows of each component in turn */
    bool *leaves;                /* whether the row goes to the new half if its component is split */
} split_merge;

/* The best component for each row of the sample, or NULL. */
int32_t *split_merge_labels(fitd_run *run, const gmm_setup *setup, const fitd_gmm *fit);

/* `round` varies the random choices. */
fitd_status split_merge_study(fitd_run *run, const gmm_setup *setup, const fitd_gmm *fit, size_t round,
                              split_merge *self);

/* The start in which some components are dropped and others are split. New halves take the places of dropped ones
 * first. At most one more may be dropped than is split, and no dropped one's nearest neighbour may be dropped too. */
fitd_status split_merge_start(fitd_run *run, const split_merge *self, const size_t *drops, size_t drop_count,
                              const size_t *splits, size_t split_count, gmm_start *result);

/* How many components are plainly not one Gaussian. A row of many groups is such, though halving it gains nothing.
 * `evidence` is how many times BIC's charge for a component that must show by. */
size_t split_merge_count_lumpy(const split_merge *self, double evidence);

#endif
