/* A Gaussian's factors. With Σ = L Lᵀ,
 *
 *     log(π N(x | μ, Σ)) = log π − (d/2) log 2π − Σ log Lᵢᵢ − ½ ‖L⁻¹ (x − μ)‖²,
 *
 * and all but the last term is the component's offset. A draw is μ + L z, with z standard normal. */
#include <math.h>
#include <string.h>

#include "base/linalg.h"
#include "gmm/families/gaussian/gaussian.h"
#include "simd/matrix.h"

static size_t axes_size(const fitd_gmm *model)
{
    return model->structure == FITD_EVE || model->structure == FITD_VVE ? model->columns * model->columns : 0;
}

static bool has_precision(const mixture *self)
{
    return self->for_missing || (self->model.pooling && !fitd_gmm_axis_aligned(self->model.structure));
}

size_t gaussian_factors_size(const mixture *self)
{
    const fitd_gmm *model = &self->model;
    return model->components * ((1 + has_precision(self)) * fitd_gmm_covariance_size(model) + 1) + axes_size(model) +
           gaussian_prior_size(model);
}

gaussian_factors gaussian_factors_of(const mixture *self)
{
    const fitd_gmm *model = &self->model;
    size_t size = model->components * fitd_gmm_covariance_size(model);
    double *cholesky = self->factors[BLOCK_CONTINUOUS], *volumes = cholesky + (1 + has_precision(self)) * size;
    return (gaussian_factors){.cholesky = cholesky,
                              .precision = has_precision(self) ? cholesky + size : NULL,
                              .volumes = volumes,
                              .axes = axes_size(model) ? volumes + model->components : NULL,
                              .prior = model->pooling ? volumes + model->components + axes_size(model) : NULL};
}

double gaussian_precision(const mixture *self, size_t component, size_t column)
{
    size_t d = self->model.columns;
    if (fitd_gmm_axis_aligned(self->model.structure))
        return 1 / model_variance(&self->model, component, column);
    const double *precision = gaussian_factors_of(self).precision;
    return precision ? precision[(component * d + column) * d + column] : NAN;
}

double gaussian_factorise(size_t size, const double *matrix, double *cholesky, double *inverse)
{
    double pivots[SMALL_MATRIX];
    if (size <= SMALL_MATRIX)
        return matrix_kernels_chosen()->factorise(size, matrix, cholesky, inverse, pivots)
                   ? linalg_log_product(size, pivots, 1)
                   : NAN;
    size_t bytes = size * size * sizeof *matrix;
    double *factor = cholesky ? cholesky : inverse;
    if (!factor || !linalg_cholesky(size, memmove(factor, matrix, bytes)))
        return NAN;
    double log_determinant = linalg_log_determinant(size, factor);
    if (inverse)
        linalg_invert_factored(size, memmove(inverse, factor, bytes));
    for (size_t j = 0; cholesky && j < size; j++)
        cholesky[j * size + j] = 1 / cholesky[j * size + j];
    return log_determinant;
}

double gaussian_invert(const fitd_gmm *model, bool is_full, double *matrix)
{
    if (is_full)
        return gaussian_factorise(model->columns, matrix, NULL, matrix);
    size_t stride = model_variance_stride(model);
    double log_determinant = linalg_log_product(model->columns, matrix, stride);
    for (size_t j = 0; j < model->columns; j++)
        matrix[j * stride] = 1 / matrix[j * stride];
    return log_determinant;
}

double *gaussian_cholesky(const mixture *self, size_t component)
{
    return self->factors[BLOCK_CONTINUOUS] + component * fitd_gmm_covariance_size(&self->model);
}

/* Returns the log determinant, or NaN. */
static double factorise_diagonal(size_t columns, const double *variances, double *cholesky, double *precision)
{
    for (size_t j = 0; j < columns; j++) {
        if (!(variances[j] > 0))
            return NAN;
        cholesky[j] = 1 / sqrt(variances[j]);
        if (precision)
            precision[j] = -log(2 * M_PI * variances[j]);
    }
    return linalg_log_product(columns, variances, 1);
}

bool gaussian_prepare(fitd_run *run, mixture *self)
{
    const fitd_gmm *model = &self->model;
    size_t d = model->columns, size = fitd_gmm_covariance_size(model), bytes = size * sizeof(double);
    double log_determinant = NAN, *all = gaussian_factors_of(self).precision;
    for (size_t k = 0; k < model->components; k++) {
        double *covariance = model_covariance(model, k), *cholesky = gaussian_cholesky(self, k);
        double *precision = all ? all + k * size : NULL;
        if (k > 0 && memcmp(covariance, covariance - size, bytes) == 0) {
            memcpy(cholesky, cholesky - size, bytes);
            if (precision)
                memcpy(precision, precision - size, bytes);
        } else if (fitd_gmm_axis_aligned(model->structure)) {
            log_determinant = factorise_diagonal(d, covariance, cholesky, precision);
        } else {
            log_determinant = gaussian_factorise(d, covariance, cholesky, precision);
        }
        if (!isfinite(log_determinant) || fitd_check(run) != FITD_OK)
            return false;
        self->offsets[k] -= 0.5 * ((double)d * log(2 * M_PI) + log_determinant);
        if (self->prior)
            gaussian_add_prior(self, k, log_determinant);
    }
    return true;
}

double gaussian_distance(const mixture *self, size_t component, const double *point, double *work)
{
    size_t d = self->model.columns, stride = model_variance_stride(&self->model);
    const double *cholesky = gaussian_cholesky(self, component), *mean = model_mean(&self->model, component);
    double distance = 0;
    for (size_t i = 0; i < d; i++) {
        double left = point[i] - mean[i];
        for (size_t j = 0; stride > 1 && j < i; j++)
            left -= cholesky[i * d + j] * work[j];
        work[i] = left * cholesky[i * stride];
        distance += work[i] * work[i];
    }
    return distance;
}

void gaussian_draw(const mixture *self, size_t k, random_stream *stream, double *row)
{
    size_t d = self->model.columns, stride = model_variance_stride(&self->model);
    const double *cholesky = gaussian_cholesky(self, k);
    for (size_t j = 0; j < d; j++)
        row[j] = random_normal(stream);
    /* From the last column back, each z is read before its place is taken. */
    for (size_t i = d; i-- > 0;) {
        double sum = row[i] / cholesky[i * stride];
        for (size_t j = 0; stride > 1 && j < i; j++)
            sum += cholesky[i * d + j] * row[j];
        row[i] = model_mean(&self->model, k)[i] + sum;
    }
}
