/* A mixture as a whole. Each function visits the families of its blocks; family.h says what they promise. */
#ifndef GMM_FAMILIES_MIXTURE_H
#define GMM_FAMILIES_MIXTURE_H

#include "gmm/families/family.h"

/* A mixture of the same columns as `like`. */
fitd_status mixture_make(fitd_run *run, const fitd_gmm *like, fitd_gmm_structure structure, size_t components,
                         bool for_missing, mixture *self);

/* Makes a mixture of a checked model, and prepares it to give true densities, under no prior. */
fitd_status mixture_of(fitd_run *run, const fitd_gmm *model, bool for_missing, mixture *self);

void mixture_assign(mixture *target, const mixture *source);
bool mixture_prepare(fitd_run *run, mixture *self);
bool mixture_any_floored(const mixture *self);

size_t mixture_sums_size(const fitd_gmm *model);
size_t mixture_work_size(const fitd_gmm *model);

/* For all components. They size blocks and share out effort, where a clock may not. */
double mixture_pass_cost(const fitd_gmm *model, size_t rows);
double mixture_update_cost(const fitd_gmm *model);

size_t mixture_space_bytes(const mixture *self);
tile_space mixture_space_in(const mixture *self, void *block);

/* `labels`, unless NULL, rules out every component but a row's own. */
void mixture_log_joint(fitd_run *run, const mixture *self, tile rows, const int32_t *labels, tile_space *space);
void mixture_add_sums(fitd_run *run, const mixture *self, tile rows, const fitd_gmm *centres, tile_space *space,
                      double *sums);

void mixture_moments(const double *sums, const fitd_gmm *centres, fitd_gmm *moments);
fitd_status mixture_partition_moments(fitd_run *run, const tiles *rows, const int32_t *labels, const fitd_gmm *whole,
                                      fitd_gmm *moments);
bool mixture_is_far_from_centres(const m_step_rules *rules, const fitd_gmm *moments, const fitd_gmm *centres,
                                 double ratio);

/* Sets and prepares `next`. */
bool mixture_maximise(fitd_run *run, const m_step_rules *rules, const fitd_gmm *moments, const mixture *previous,
                      mixture *next, double *work);

/* These two take in the weights as well. */
void mixture_measure_path(em_path *path, double *work);
void mixture_gradient(fitd_run *run, const fitd_gmm *at, const fitd_gmm *change, double rows, fitd_gmm *gradient,
                      double *work);

double mixture_log_volume(const m_step_rules *rules, const fitd_gmm *whole, const fitd_gmm *parts, size_t component,
                          double rows, double *work);

double mixture_log_evidence(const mixture *self, const double *sums);

void mixture_draw(const mixture *self, size_t component, random_stream *stream, double *row);
void mixture_distances(fitd_run *run, const mixture *self, tile rows, tile_space *space, double *halves);
void mixture_impute(fitd_run *run, const mixture *self, size_t component, tile rows, tile_space *space, double *means,
                    double *variances);

#endif
