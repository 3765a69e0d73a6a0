/* Tables for tests of mixtures, short ways to fit them, and the plain formulas that results are held to. All memory
 * belongs to the run. */
#ifndef SUPPORT_MIXTURES_H
#define SUPPORT_MIXTURES_H

#include "base/run.h"
#include "fitd/gmm.h"
#include "support/suite.h"

fitd_table mixture_table(fitd_run *run, size_t rows, size_t columns);

/* `count` numeric columns, from column `first` on, of a file in examples/data. */
fitd_table mixture_example(fitd_run *run, const char *name, size_t first, size_t count);

/* Row i is of group i mod `groups`. Each group has its own correlations, and its centre is about `gap` from the
 * next. */
fitd_table mixture_groups(fitd_run *run, size_t rows, size_t columns, size_t groups, double gap, uint64_t seed);

/* The i-th of n evenly spaced quantiles of the standard normal: a sample without noise. */
double mixture_quantile(size_t i, size_t n);

void mixture_remove_cells(fitd_table *data, double share, uint64_t seed);

/* The defaults, with this structure and, unless it is 0, this count. */
fitd_gmm_options mixture_options(fitd_run *run, fitd_gmm_structure structure, size_t components);

/* The automatic method, with this count unless it is 0. */
fitd_gmm_result mixture_fit_automatically(fitd_run *run, const fitd_table *data, size_t components);

/* The adjusted Rand index (Hubert and Arabie 1985) of a model's labels for the first `rows` rows, where row i is of
 * group i mod `groups`. */
double mixture_agreement(fitd_run *run, const fitd_gmm *model, const fitd_table *data, size_t rows, size_t groups);

/* Each fails the test unless the library succeeds. A fit's history must also end at its likelihood, and never fall
 * by more than the rounding of its sum. */
fitd_gmm_result mixture_fit(fitd_run *run, const fitd_table *data, const fitd_gmm_options *options);
fitd_gmm_scores mixture_score(fitd_run *run, const fitd_gmm *model, const fitd_table *data);

bool mixture_warned(const fitd_run *run, const char *code);

/* Entry (i, j) of a component's covariance, in either layout. */
double mixture_covariance(const fitd_gmm *model, size_t component, size_t i, size_t j);

/* log Σ π N(known cells), by striking the missing cells' rows and columns out of each covariance. */
double mixture_plain_log_density(const fitd_gmm *model, const double *row);
double mixture_plain_log_likelihood(const fitd_gmm *model, const fitd_table *data);

#endif
