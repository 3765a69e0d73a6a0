/* The parts of the Gaussian family, which gaussian.c gathers into its table. family.h says what each promises. */
#ifndef GMM_FAMILIES_GAUSSIAN_GAUSSIAN_H
#define GMM_FAMILIES_GAUSSIAN_GAUSSIAN_H

#include "gmm/families/family.h"

/* A matrix of doubles cannot hold a direction with much less than this share of its columns' variances. */
static const double GAUSSIAN_THINNEST = 1e-11;

/* If a column has steps of h and h² / σ² is 1.5, a density claims too much by 4e-6 (Poisson's summation formula). */
static const double GAUSSIAN_WIDE_ENOUGH = 1.5;

/* Arrays that are laid out as the covariances, unless they say otherwise. */
typedef struct gaussian_factors {
    double *cholesky;  /* L with the reciprocals of its diagonal, or 1 / standard deviation */
    double *precision; /* Σ⁻¹, or −log(2π variance). NULL unless for missing cells or a prior */
    double *volumes;   /* one for each component: where the M-step resumes, for a variable volume and an equal shape */
    double *axes;      /* one matrix: likewise for an equal orientation and a variable shape; else NULL */
    double *prior;     /* what prior.c has learnt, if the model is pooled; else NULL */
} gaussian_factors;

/* factors.c */
size_t gaussian_factors_size(const mixture *self);
gaussian_factors gaussian_factors_of(const mixture *self);
double *gaussian_cholesky(const mixture *self, size_t component);
bool gaussian_prepare(fitd_run *run, mixture *self);
/* The squared Mahalanobis distance of one point from a component. `work` holds a row. */
double gaussian_distance(const mixture *self, size_t component, const double *point, double *work);
/* An entry on the diagonal of Σ⁻¹. With matrices, the factors must have a precision. */
double gaussian_precision(const mixture *self, size_t component, size_t column);
/* Returns a symmetric matrix's log determinant, or NaN unless it is positive definite. Sets `cholesky` to L with the
 * reciprocals of its diagonal, and `inverse`. One of those may be NULL, and one may be the matrix itself. */
double gaussian_factorise(size_t size, const double *matrix, double *cholesky, double *inverse);
/* Inverts in place a matrix that is laid out as the model's covariances, and returns its log determinant. Unless it
 * `is_full`, only its diagonal counts. */
double gaussian_invert(const fitd_gmm *model, bool is_full, double *matrix);
void gaussian_draw(const mixture *self, size_t k, random_stream *stream, double *row);

/* density.c */
void *gaussian_carve_space(const mixture *self, scratch *block);
void gaussian_log_joint(fitd_run *run, const mixture *self, tile all, tile_space *space);
void gaussian_distances(fitd_run *run, const mixture *self, tile rows, tile_space *space, double *halves);
void gaussian_add_sums(fitd_run *run, const mixture *self, tile rows, const fitd_gmm *centres, tile_space *space,
                       double *sums);
/* The same, where `weights` count for the cells and space->log_joint for what a missing one varies by. */
void gaussian_add_weighted_sums(fitd_run *run, const mixture *self, tile all, const fitd_gmm *centres,
                                tile_space *space, const double *weights, double *sums);
void gaussian_impute(fitd_run *run, const mixture *self, size_t component, tile rows, tile_space *space, double *means,
                     double *variances);

/* moments.c */
size_t gaussian_sums_size(const fitd_gmm *model);
void gaussian_moments(const double *all, const fitd_gmm *centres, fitd_gmm *moments);
fitd_status gaussian_partition_moments(fitd_run *run, const tiles *all, const int32_t *labels, const fitd_gmm *whole,
                                       fitd_gmm *moments);
bool gaussian_is_far_from_centres(const m_step_rules *rules, const fitd_gmm *moments, const fitd_gmm *centres,
                                  double ratio);
double gaussian_log_volume(const m_step_rules *rules, const fitd_gmm *whole, const fitd_gmm *parts, size_t component,
                           double rows, double *work);

/* maximise.c */
size_t gaussian_work_size(const fitd_gmm *model);
bool gaussian_maximise(fitd_run *run, const m_step_rules *rules, const fitd_gmm *moments, const mixture *previous,
                       mixture *next, double *work);

/* prior.c */
size_t gaussian_prior_size(const fitd_gmm *model);
bool gaussian_pool(fitd_run *run, const mixture *previous, mixture *next, double *work);
/* Adds to the offsets and to the log prior, once a component is factorised. */
void gaussian_add_prior(mixture *self, size_t component, double log_determinant);
double gaussian_log_evidence(const mixture *self, const double *sums);
double gaussian_prior_rows(const mixture *self);

/* intervals.c: what cells of uneven widths add under a prior */
void gaussian_charge_intervals(const mixture *self, tile rows, double *log_joint);
void gaussian_sum_intervals(const mixture *self, tile rows, const double *weights, double *sums);

/* gaussian.c */
double gaussian_row_cost(const fitd_gmm *model);
double gaussian_update_cost(const fitd_gmm *model);

/* gradient.c */
void gaussian_measure_path(em_path *path, size_t component, double *work);
void gaussian_gradient(const fitd_gmm *at, const fitd_gmm *change, size_t component, double rows, fitd_gmm *gradient,
                       double *work);

#endif
