/* The table of a search's candidates, with a place for each count and a candidate there for each structure. */
#ifndef GMM_SELECT_CANDIDATES_H
#define GMM_SELECT_CANDIDATES_H

#include "gmm/select/best_fit.h"

typedef struct candidate {
    fitd_gmm_candidate summary;
    best_fit best; /* on the sample; without arrays if the candidate cannot be fitted */
    double score;  /* the criterion without its penalty */
    bool thorough;
} candidate;

typedef struct candidate_table {
    const gmm_setup *setup;
    fitd_gmm_structure structures[FITD_GMM_STRUCTURES];
    size_t width;           /* structures for each count */
    size_t *counts, length; /* in rising order */
    bool open_ended;        /* the caller named no count */
    size_t surveyed;        /* counts that have been opened */
    candidate *candidates;
} candidate_table;

fitd_status candidates_make(fitd_run *run, const gmm_setup *setup, candidate_table *self);

/* Opens the next count's candidates, and says whether any of them can be fitted. */
bool candidates_open_count(fitd_run *run, candidate_table *self);

/* Brings a candidate's figures up to date with its best fit. A fit to a sample is first carried on over all rows. */
fitd_status candidates_settle(fitd_run *run, const candidate_table *self, candidate *own, double threshold);

/* `b` may be NULL. A sound candidate ranks above a doubtful one, and one that failed above none. */
bool candidates_ranks_above(const candidate *a, const candidate *b);

/* The best candidate in places `first` to `end` − 1, or NULL. */
candidate *candidates_leader(const candidate_table *self, size_t first, size_t end);

/* The best score of a sound candidate so far, or infinity. */
double candidates_score_to_beat(const candidate_table *self);

/* The log-likelihood at which a candidate would have the score `to_beat`. */
double candidates_threshold(const candidate_table *self, const candidate *own, double to_beat);

/* Whether there is only one candidate. */
static inline bool candidates_is_alone(const candidate_table *self)
{
    return self->length * self->width == 1;
}

#endif
