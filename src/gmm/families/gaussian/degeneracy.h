/* Telling a real maximum of the likelihood from one that is owed to a spike or to rounding. */
#ifndef GMM_FAMILIES_GAUSSIAN_DEGENERACY_H
#define GMM_FAMILIES_GAUSSIAN_DEGENERACY_H

#include "gmm/families/family.h"

/* The table that a fit is of. */
typedef struct degeneracy_context {
    const column_summary *summary;

    const fitd_gmm *overall; /* its one component */
    double total_weight;
    double seen_rows; /* that the fit has seen, with weights as copies */
} degeneracy_context;

fitd_status degeneracy_judge(fitd_run *run, const degeneracy_context *context, const mixture *fit, fit_charges *result);

#endif
