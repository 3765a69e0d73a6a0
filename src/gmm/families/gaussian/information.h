/* How much of the information in labelled rows is left without the labels, and so by how much EM's steps fall short. */
#ifndef GMM_FAMILIES_GAUSSIAN_INFORMATION_H
#define GMM_FAMILIES_GAUSSIAN_INFORMATION_H

#include "gmm/families/mixture.h"

typedef struct information {
    size_t directions;     /* of each component that are covered; 0 if that would cost more than it saves */
    size_t features;       /* of each component */
    size_t tiles;          /* of points that are drawn from each component */
    bool diagonal, known;  /* whether only variances are free; whether the rest is set */
    mixture at;            /* where the estimate was made, with matrices for covariances */
    double *bases, *duals; /* for each component, B and Σ⁻¹ B */
    double *sums;          /* F, and then each component's block of C */
    double *factors;       /* likewise, of F + λ C and of C */
    double damping;        /* the λ of the factors, or NaN */
    double *normals;       /* the standard points that every component maps, column by column */
    double *work;
    fitd_gmm change;
} information;

/* Covers as many directions as about `cycles` for each estimate will pay for. */
fitd_status information_make(fitd_run *run, const fitd_gmm *model, double cycles, information *self);

/* Whether `model` is so near the place of the estimate that this still serves. */
bool information_serves(const information *self, const fitd_gmm *model);

/* A failure for want of memory, or a cancel, is recorded in `run`. */
void information_estimate(fitd_run *run, const fitd_gmm *model, information *self);

/* Replaces the gradient of one row's log-likelihood with what Fisher scoring would add to the EM step. `damping` is
 * about the least share of information that a direction is taken to have. Returns false if there is no such step. */
bool information_extra_step(information *self, double damping, fitd_gmm *gradient);

#endif
