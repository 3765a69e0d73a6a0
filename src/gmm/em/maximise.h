/* The M-step: from each component's own moments to a mixture of the wanted structure that has not collapsed. */
#ifndef GMM_EM_MAXIMISE_H
#define GMM_EM_MAXIMISE_H

#include "gmm/core/mixture.h"

typedef struct maximise_rules {
    const double *floor; /* for each column, the least variance */
    double regularization;
    double inflation; /* multiplies each covariance: n / (n − 1) for the unbiased estimate, else 1 */
} maximise_rules;

/* The doubles that `work` must hold. */
size_t maximise_work_size(const fitd_gmm *model);

/* Sets and factorises `next`. `moments` may have either layout. `previous` is the mixture that they came from, or NULL.
 * Returns false if no usable mixture follows from them, or the run was cancelled. */
bool maximise(fitd_run *run, const maximise_rules *rules, const fitd_gmm *moments, const mixture *previous,
              mixture *next, double *work);

#endif
