/* The covariances of each structure that best fit given ones. */
#ifndef GMM_FAMILIES_GAUSSIAN_STRUCTURE_H
#define GMM_FAMILIES_GAUSSIAN_STRUCTURE_H

#include "gmm/families/gaussian/gaussian.h"

/* The doubles that `work` must hold. */
size_t structure_work_size(const fitd_gmm *model);

/* Replaces self->model's covariances, which hold each component's own covariance, with those of its structure that give
 * the highest likelihood. Five structures need an inner iteration. With `resume`, it takes a few steps from the volumes
 * and axes in `self`, which is enough to raise the likelihood; without, it starts afresh and takes many. Singular
 * covariances may give false, or covariances that are not finite. */
bool structure_impose(fitd_run *run, mixture *self, bool resume, double *work);

#endif
