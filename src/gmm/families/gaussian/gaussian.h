/* The parts of the Gaussian family, which gaussian.c gathers into its table. family.h says what each promises. */
#ifndef GMM_FAMILIES_GAUSSIAN_GAUSSIAN_H
#define GMM_FAMILIES_GAUSSIAN_GAUSSIAN_H

#include "gmm/families/family.h"

/* Arrays that are laid out as the covariances, unless they say otherwise. */
typedef struct gaussian_factors {
    double *cholesky;  /* L with the reciprocals of its diagonal, or 1 / standard deviation */
    double *precision; /* for rows with missing cells, else NULL: Σ⁻¹, or −log(2π variance) */
    double *volumes;   /* one for each component: where the M-step resumes, for a variable volume and an equal shape */
    double *axes;      /* one matrix: likewise for an equal orientation and a variable shape; else NULL */
} gaussian_factors;

/* factors.c */
size_t gaussian_factors_size(const mixture *self);
gaussian_factors gaussian_factors_of(const mixture *self);
double *gaussian_cholesky(const mixture *self, size_t component);
bool gaussian_prepare(fitd_run *run, mixture *self);
/* The squared Mahalanobis distance of one point from a component. `work` holds a row. */
double gaussian_distance(const mixture *self, size_t component, const double *point, double *work);
void gaussian_draw(const mixture *self, size_t k, random_stream *stream, double *row);

/* density.c */
void *gaussian_carve_space(const mixture *self, scratch *block);
void gaussian_log_joint(fitd_run *run, const mixture *self, tile rows, tile_space *space);
/* Sets `halves`, laid out as the log joint densities, to −½ the squared Mahalanobis distances over the known cells. */
void gaussian_distances(fitd_run *run, const mixture *self, tile rows, tile_space *space, double *halves);
void gaussian_add_sums(fitd_run *run, const mixture *self, tile rows, const fitd_gmm *centres, tile_space *space,
                       double *sums);
void gaussian_impute(fitd_run *run, const mixture *self, tile rows, tile_space *space, double *means,
                     double *variances);

/* moments.c */
size_t gaussian_sums_size(const fitd_gmm *model);
void gaussian_moments(const double *all, const fitd_gmm *centres, fitd_gmm *moments);
fitd_status gaussian_partition_moments(fitd_run *run, const tiles *rows, const int32_t *labels, const fitd_gmm *whole,
                                       fitd_gmm *moments);
bool gaussian_is_far_from_centres(const m_step_rules *rules, const fitd_gmm *moments, const fitd_gmm *centres,
                                  double ratio);
double gaussian_log_volume(const m_step_rules *rules, const fitd_gmm *whole, const fitd_gmm *parts, size_t component,
                           double rows, double *work);

/* maximise.c */
size_t gaussian_work_size(const fitd_gmm *model);
bool gaussian_maximise(fitd_run *run, const m_step_rules *rules, const fitd_gmm *moments, const mixture *previous,
                       mixture *next, double *work);

/* gradient.c */
void gaussian_measure_path(em_path *path, size_t component, double *work);
void gaussian_gradient(const fitd_gmm *at, const fitd_gmm *change, size_t component, double rows, fitd_gmm *gradient,
                       double *work);

#endif
