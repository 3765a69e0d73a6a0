/* The best fit so far of one count and structure, and when another takes its place. */
#ifndef GMM_SELECT_BEST_FIT_H
#define GMM_SELECT_BEST_FIT_H

#include "gmm/select/evaluation.h"

typedef struct best_fit {
    evaluation score; /* on the sample */
    fitd_gmm start, fit;
    evaluation on_table; /* not valid until a dispute needs it */
    size_t disputes;     /* that all rows have settled */
    size_t hits;         /* starts that did as well */
    double cycles;       /* spent on all races so far */
} best_fit;

/* Where a run on the sample began and ended. */
typedef struct challenger {
    const evaluation *score;
    const fitd_gmm *start, *fit;
} challenger;

fitd_status best_fit_make(fitd_run *run, const gmm_setup *setup, const fitd_gmm *kind, best_fit *self);

/* Takes the challenger's fit if that is the better. Sets `*improved` if it is another optimum too: one more than `same`
 * away. */
fitd_status best_fit_challenge(fitd_run *run, const gmm_setup *setup, challenger other, double same, best_fit *self,
                               bool *improved);

/* Whether a run did as well as the best fit, for all that the sample can tell. */
bool best_fit_is_matched(const best_fit *self, const gmm_setup *setup, const evaluation *other, double same);

/* Whether its groups lie far enough apart for a sample to show one that hides in another. */
bool best_fit_stands_apart(const best_fit *self, const gmm_setup *setup);

#endif
