/* A model together with the factors that score rows under it, and with what one M-step hands to the next. */
#ifndef GMM_CORE_MIXTURE_H
#define GMM_CORE_MIXTURE_H

#include "gmm/core/model.h"
#include "simd/mixture.h"

typedef struct mixture {
    fitd_gmm model;
    double *roots; /* laid out as the spreads: Cholesky factors with reciprocal diagonals, or 1 / standard deviation */
    double *offsets; /* log weight + the log density at the mean */
    /* For rows with missing cells, else NULL. Laid out as the spreads: precision matrices, or −log(2π variance). */
    double *absent;
    double *volumes; /* where the M-step's inner iteration resumes, for a variable volume with an equal shape */
    double *axes;    /* likewise, for an equal orientation with a variable shape; else NULL */
    bool *floored;   /* for each component, whether the last M-step had to raise a variance */
    size_t bytes;    /* of the one block that holds all but the model */
} mixture;

fitd_status mixture_make(fitd_run *run, fitd_gmm_structure structure, size_t components, size_t columns, bool for_holes,
                         mixture *self);

/* Makes a mixture of a checked model, and factorises it. */
fitd_status mixture_of(fitd_run *run, const fitd_gmm *model, bool for_holes, mixture *self);

void mixture_assign(mixture *target, const mixture *source);

/* Brings the factors up to date with the model. Returns false if a spread is not positive definite or the run was
 * cancelled. */
bool mixture_factorise(fitd_run *run, mixture *self);

bool mixture_any_floored(const mixture *self);

/* The squared Mahalanobis distance of one point from a component. `work` holds a row. */
double mixture_distance(const mixture *self, size_t component, const double *point, double *work);

diagonal_components mixture_diagonal(const mixture *self);

static inline double *mixture_root(const mixture *self, size_t component)
{
    return self->roots + component * fitd_gmm_spread_size(&self->model);
}

#endif
