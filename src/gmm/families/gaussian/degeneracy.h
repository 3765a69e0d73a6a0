/* Telling a real fit from one that owes its likelihood to a spike or to rounding. */
#ifndef GMM_FAMILIES_GAUSSIAN_DEGENERACY_H
#define GMM_FAMILIES_GAUSSIAN_DEGENERACY_H

#include "gmm/families/family.h"

typedef struct degeneracy {
    bool doubtful;  /* a component is a spike on a few rows, or has none: any sound fit is better */
    double penalty; /* the part of the log-likelihood that comes from spikes, on outliers or on recorded values */
} degeneracy;

/* The table that a fit is of. */
typedef struct degeneracy_context {
    const column_summary *summary;
    const fitd_gmm *overall; /* its single Gaussian */
    double total_weight;
    double rows;      /* with weights as copies */
    double seen_rows; /* of those, the ones that the fit has seen */
} degeneracy_context;

fitd_status degeneracy_judge(fitd_run *run, const degeneracy_context *context, const mixture *fit, degeneracy *result);

/* Whether one fit ranks above another. A sound one is above a doubtful one, whichever scores better. */
static inline bool degeneracy_prefers(bool doubtful, bool other_doubtful, bool scores_better)
{
    return doubtful != other_doubtful ? other_doubtful : scores_better;
}

#endif
