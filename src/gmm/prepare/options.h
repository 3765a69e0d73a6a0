/* Checking that the options of a fit go together, and with the table. */
#ifndef GMM_PREPARE_OPTIONS_H
#define GMM_PREPARE_OPTIONS_H

#include "data/tiles.h"
#include "fitd/gmm.h"

/* The options, with those that the automatic method ignores set as it needs them. */
fitd_gmm_options options_in_effect(const fitd_gmm_options *given, size_t columns, double point_mass_cells);

fitd_transform options_transform(const fitd_gmm_options *options, size_t column);

/* Whether the weights' sum can be taken as the number of rows. */
bool options_weights_are_counts(const fitd_gmm_options *options, const weighted_table *table);

fitd_status options_check_gmm(fitd_run *run, const fitd_table *data, const fitd_gmm_options *options);

/* The largest count that the options name, or `in_a_search` if they name none. */
size_t options_most_components(const fitd_gmm_options *options, size_t in_a_search);

/* The set of structures that have variances in place of covariance matrices. */
enum { AXIS_ALIGNED = (1u << (FITD_VVI + 1)) - 1 };

/* The structures that a linear map of the columns keeps, and so can hold a column that follows from others. */
enum { AFFINE = 1u << FITD_EEE | 1u << FITD_VEE | 1u << FITD_EVV | 1u << FITD_VVV };

static inline bool options_want_matrices(const fitd_gmm_options *options)
{
    return options->structures & ~(unsigned)AXIS_ALIGNED;
}

#endif
