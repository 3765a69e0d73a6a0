/* Starts that the kinds of candidate at one count share. Each kind compares them quickly, and keeps any better fit. */
#ifndef GMM_SELECT_OFFER_H
#define GMM_SELECT_OFFER_H

#include "gmm/select/candidates.h"
#include "gmm/starts/split_merge.h"
#include "gmm/tuning.h"

typedef struct offer {
    gmm_start starts[START_KINDS + SURVEY_SPLITS];
    size_t count;
    unsigned left_out; /* a bit for each kind */

    /* Set by offer_make */
    const candidate_table *table;
    size_t place;
    double score_to_beat;
} offer;

/* Adds starts that each split `more` components: the most promising ones, and then with others in the place of the last. */
fitd_status offer_add_splits(fitd_run *run, const split_merge *study, size_t more, size_t most, offer *to);

/* A bit for each kind whose fit at a place scores worse than `bound`. */
unsigned offer_kinds_behind(const candidate_table *self, size_t place, double bound);

fitd_status offer_make(fitd_run *run, const candidate_table *self, size_t place, offer *starts);

/* The same, but kinds that were out of reach of the `last` count's leader get one start: the others' best fit, if it is
 * sound. `last` may be NULL. */
fitd_status offer_to_contenders_first(fitd_run *run, const candidate_table *self, const candidate *last, size_t place,
                                      offer *starts);

#endif
