/* A mixture's parameters as plain arrays: making, copying and counting them. */
#ifndef GMM_FAMILIES_MODEL_H
#define GMM_FAMILIES_MODEL_H

#include "base/run.h"
#include "fitd/gmm.h"

/* A model of the same columns as `like`. Its arrays are one flat vector, which starts at `weights`. */
fitd_status model_make(fitd_run *run, const fitd_gmm *like, fitd_gmm_structure structure, size_t components,
                       fitd_gmm *model);
size_t model_doubles(const fitd_gmm *model);

/* The same over a vector that is there already. With NULL it has the sizes alone. */
fitd_gmm model_over(double *vector, const fitd_gmm *like, fitd_gmm_structure structure, size_t components);

/* Copies the parameters into a model with as many components and columns. Between layouts, a matrix gives its diagonal
 * and a vector a diagonal matrix. */
void model_assign(fitd_gmm *target, const fitd_gmm *source);
fitd_status model_clone(fitd_run *run, const fitd_gmm *source, fitd_gmm *clone);

/* Entries of covariances that differ by this share of their deviations' product are the same. */
static const double SAME_COVARIANCE = 1e-6;

/* But for rounding. The two have one layout. */
bool model_has_same_covariances(const fitd_gmm *a, const fitd_gmm *b);

size_t model_free_parameters(const fitd_gmm *like, fitd_gmm_structure structure, size_t components);

/* A structure's letters: 'E', 'V' or 'I'. */
typedef struct structure_letters {
    char volume, shape, orientation;
} structure_letters;

structure_letters model_letters(fitd_gmm_structure structure);

/* The structure with no constraint but the layout of this one. */
static inline fitd_gmm_structure model_unconstrained(fitd_gmm_structure structure)
{
    return fitd_gmm_axis_aligned(structure) ? FITD_VVI : FITD_VVV;
}

static inline bool model_has_correlations(const fitd_gmm *model)
{
    return !fitd_gmm_axis_aligned(model->structure) && model->columns > 1;
}

static inline double *model_mean(const fitd_gmm *model, size_t component)
{
    return model->means + component * model->columns;
}

static inline double *model_covariance(const fitd_gmm *model, size_t component)
{
    return model->covariances + component * fitd_gmm_covariance_size(model);
}

static inline double *model_probabilities(const fitd_gmm *model, size_t component)
{
    return model->probabilities + component * fitd_gmm_levels(model);
}

static inline bool model_is_gaussian(const fitd_gmm *model)
{
    return !model->heavy_tails && model->categories == 0;
}

/* The distance between neighbouring variances in a covariance. */
static inline size_t model_variance_stride(const fitd_gmm *model)
{
    return fitd_gmm_axis_aligned(model->structure) ? 1 : model->columns + 1;
}

static inline double model_variance(const fitd_gmm *model, size_t component, size_t column)
{
    return model_covariance(model, component)[column * model_variance_stride(model)];
}

#endif
