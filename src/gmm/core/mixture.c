/* Factorising a model. With Σ = L Lᵀ,
 *
 *     log(π N(x | μ, Σ)) = log π − (d/2) log 2π − Σ log Lᵢᵢ − ½ ‖L⁻¹ (x − μ)‖²,
 *
 * and all but the last term is the component's offset. */
#include "gmm/core/mixture.h"

#include <math.h>
#include <string.h>

#include "base/linalg.h"

fitd_status mixture_make(fitd_run *run, fitd_gmm_structure structure, size_t components, size_t columns, bool for_holes,
                         mixture *self)
{
    if (model_make(run, structure, components, columns, &self->model) != FITD_OK)
        return fitd_status_of(run);
    size_t spreads = components * fitd_gmm_spread_size(&self->model), absent = for_holes ? spreads : 0;
    size_t axes = structure == FITD_EVE || structure == FITD_VVE ? columns * columns : 0;
    self->bytes = (spreads + absent + axes + 2 * components) * sizeof(double) + components * sizeof(bool);
    self->roots = fitd_alloc_zero(run, self->bytes, 1);
    if (!self->roots)
        return fitd_status_of(run);
    self->absent = absent ? self->roots + spreads : NULL;
    self->axes = axes ? self->roots + spreads + absent : NULL;
    self->offsets = self->roots + spreads + absent + axes;
    self->volumes = self->offsets + components;
    self->floored = (bool *)(self->volumes + components);
    return FITD_OK;
}

fitd_status mixture_of(fitd_run *run, const fitd_gmm *model, bool for_holes, mixture *self)
{
    if (mixture_make(run, model->structure, model->components, model->columns, for_holes, self) != FITD_OK)
        return fitd_status_of(run);
    model_assign(&self->model, model);
    if (!mixture_factorise(run, self))
        return fitd_fail(run, FITD_UNUSABLE, "model", "a covariance of the model is not positive definite");
    return FITD_OK;
}

void mixture_assign(mixture *target, const mixture *source)
{
    model_assign(&target->model, &source->model);
    memcpy(target->roots, source->roots, source->bytes);
}

/* Each returns the log determinant, or NaN. */
static double factorise_diagonal(size_t columns, const double *variances, double *root, double *absent)
{
    for (size_t j = 0; j < columns; j++) {
        if (!(variances[j] > 0))
            return NAN;
        root[j] = 1 / sqrt(variances[j]);
        if (absent)
            absent[j] = -log(2 * M_PI * variances[j]);
    }
    return linalg_log_product(columns, variances, 1);
}

static double factorise_full(size_t columns, const double *covariance, double *root, double *precision)
{
    memcpy(root, covariance, columns * columns * sizeof *root);
    if (!linalg_cholesky(columns, root))
        return NAN;
    double log_determinant = linalg_log_determinant(columns, root);
    if (precision) {
        memcpy(precision, root, columns * columns * sizeof *root);
        linalg_invert_factored(columns, precision);
    }
    for (size_t j = 0; j < columns; j++)
        root[j * columns + j] = 1 / root[j * columns + j];
    return log_determinant;
}

bool mixture_factorise(fitd_run *run, mixture *self)
{
    const fitd_gmm *model = &self->model;
    size_t d = model->columns, size = fitd_gmm_spread_size(model), bytes = size * sizeof(double);
    double log_determinant = NAN;
    for (size_t k = 0; k < model->components; k++) {
        double *spread = model_spread(model, k), *root = mixture_root(self, k);
        double *absent = self->absent ? self->absent + k * size : NULL;
        if (k > 0 && memcmp(spread, spread - size, bytes) == 0) {
            memcpy(root, root - size, bytes);
            if (absent)
                memcpy(absent, absent - size, bytes);
        } else if (fitd_gmm_axis_aligned(model->structure)) {
            log_determinant = factorise_diagonal(d, spread, root, absent);
        } else {
            log_determinant = factorise_full(d, spread, root, absent);
        }
        if (!isfinite(log_determinant) || fitd_check(run) != FITD_OK)
            return false;
        self->offsets[k] = log(model->weights[k]) - 0.5 * ((double)d * log(2 * M_PI) + log_determinant);
    }
    return true;
}

bool mixture_any_floored(const mixture *self)
{
    return memchr(self->floored, true, self->model.components) != NULL;
}

double mixture_distance(const mixture *self, size_t component, const double *point, double *work)
{
    size_t d = self->model.columns, stride = model_variance_stride(&self->model);
    const double *root = mixture_root(self, component), *mean = model_mean(&self->model, component);
    double distance = 0;
    for (size_t i = 0; i < d; i++) {
        double left = point[i] - mean[i];
        for (size_t j = 0; stride > 1 && j < i; j++)
            left -= root[i * d + j] * work[j];
        work[i] = left * root[i * stride];
        distance += work[i] * work[i];
    }
    return distance;
}

diagonal_components mixture_diagonal(const mixture *self)
{
    return (diagonal_components){.count = self->model.components,
                                 .means = self->model.means,
                                 .variances = self->model.spreads,
                                 .roots = self->roots,
                                 .absent = self->absent,
                                 .offsets = self->offsets};
}
