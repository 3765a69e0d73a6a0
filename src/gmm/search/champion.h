/* The best fit so far of one count and structure, and when another takes its place. */
#ifndef GMM_SEARCH_CHAMPION_H
#define GMM_SEARCH_CHAMPION_H

#include "gmm/search/standing.h"

typedef struct champion {
    standing standing; /* on the sample */
    fitd_gmm start, fit;
    standing on_table; /* not valid until a dispute needs it */
    size_t disputes;   /* that all rows have settled */
    size_t hits;       /* starts that did as well */
    double cycles;     /* spent on all races so far */
} champion;

/* Where a run on the sample began and ended. */
typedef struct challenger {
    const standing *standing;
    const fitd_gmm *start, *fit;
} challenger;

fitd_status champion_make(fitd_run *run, const gmm_problem *problem, fitd_gmm_structure structure, size_t components,
                          champion *self);

/* Takes the challenger's fit if that is the better. Sets `*improved` if it is another optimum too: one more than `same`
 * away. */
fitd_status champion_challenge(fitd_run *run, const gmm_problem *problem, challenger other, double same, champion *self,
                               bool *improved);

/* Whether a run did as well as the champion, for all that the sample can tell. */
bool champion_is_matched(const champion *self, const gmm_problem *problem, const standing *other, double same);

#endif
