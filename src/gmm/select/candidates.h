/* The table of a search's candidates, with a place for each count and a candidate there for each kind of model. */
#ifndef GMM_SELECT_CANDIDATES_H
#define GMM_SELECT_CANDIDATES_H

#include "gmm/select/best_fit.h"

typedef struct candidate {
    fitd_gmm_candidate summary;
    size_t place;
    best_fit best; /* on the sample; without arrays if the candidate cannot be fitted */
} candidate;

typedef struct candidate_table {
    fitd_run *owner;
    const gmm_setup *setup;
    fitd_gmm kinds[FITD_GMM_STRUCTURES];
    size_t width;         /* kinds for each count */
    size_t *counts;       /* in rising order */
    size_t length;        /* of those */
    bool open_ended;      /* the caller named no count */
    size_t surveyed;      /* places that the survey has reached, some of which it may have skipped */
    double outside_score; /* of another search, which this one must beat to matter */
    candidate **places;   /* NULL until one is opened */
} candidate_table;

fitd_status candidates_make(fitd_run *run, const gmm_setup *setup, size_t most, double outside_score,
                            candidate_table *self);

/* Opens a place's candidates unless that is done, and says whether any of them can be fitted. */
bool candidates_open(candidate_table *self, size_t place);

/* The candidate after `own` in the order of the places, or the first if that is NULL. NULL at the end. */
candidate *candidates_next(const candidate_table *self, const candidate *own);

/* Brings a candidate's figures up to date with its best fit. A fit to a sample is first carried on over all rows. */
fitd_status candidates_settle(fitd_run *run, const candidate_table *self, candidate *own, double threshold);

/* `b` may be NULL. A candidate that failed ranks above none. */
bool candidates_ranks_above(const candidate *a, const candidate *b);

/* The best candidate in places `first` to `end` − 1, or NULL. */
candidate *candidates_leader_of(const candidate_table *self, size_t first, size_t end);

static inline candidate *candidates_leader(const candidate_table *self)
{
    return candidates_leader_of(self, 0, self->surveyed);
}

/* The best score so far, or infinity. */
double candidates_score_to_beat(const candidate_table *self);

/* How much of its score a fit of about this size may still gain from a better optimum. */
double candidates_reach(const candidate_table *self, const candidate *own);

/* The net objective at which a candidate would have the score `to_beat`. */
double candidates_threshold(const candidate_table *self, const candidate *own, double to_beat);

/* Whether there is only one candidate. */
static inline bool candidates_is_alone(const candidate_table *self)
{
    return self->length * self->width == 1;
}

#endif
