/* The table of a search's candidates, with a place for each count and an entry there for each structure. */
#ifndef GMM_SEARCH_LEAGUE_H
#define GMM_SEARCH_LEAGUE_H

#include "gmm/search/champion.h"

typedef struct entry {
    fitd_gmm_candidate summary;
    champion best; /* on the sample; without arrays if the candidate cannot be fitted */
    double score;  /* the criterion without its unearned part */
    bool thorough;
} entry;

typedef struct league {
    const gmm_problem *problem;
    fitd_gmm_structure structures[FITD_GMM_STRUCTURES];
    size_t width;           /* structures for each count */
    size_t *counts, length; /* in rising order */
    bool open_ended;        /* the caller named no count */
    size_t surveyed;        /* counts that have been opened */
    entry *entries;
} league;

fitd_status league_make(fitd_run *run, const gmm_problem *problem, league *self);

/* Opens the next count's entries, and says whether any of them can be fitted. */
bool league_open_count(fitd_run *run, league *self);

/* Brings an entry's figures up to date with its champion. A fit to a sample is first carried on over all rows. */
fitd_status league_settle(fitd_run *run, const league *self, entry *own, double bar);

/* `b` may be NULL. A sound entry ranks above a doubtful one, and one that failed above none. */
bool league_ranks_above(const entry *a, const entry *b);

/* The best entry in places `first` to `end` − 1, or NULL. */
entry *league_leader(const league *self, size_t first, size_t end);

/* The best score of a sound entry so far, or infinity. */
double league_score_to_beat(const league *self);

/* The log-likelihood at which an entry would reach a score. */
double league_bar(const league *self, const entry *own, double score);

/* Whether there is only one candidate. */
static inline bool league_is_alone(const league *self)
{
    return self->length * self->width == 1;
}

#endif
