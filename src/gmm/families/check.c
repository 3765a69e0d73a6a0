/* What makes a model unusable. */
#include "gmm/families/check.h"

#include <math.h>
#include <string.h>

#include "base/linalg.h"

/* Weights typed to three places, such as 0.333 three times, are taken as meant. */
static const double WEIGHT_SUM_SLACK = 5e-3;

/* The variances of cells no larger than FITD_MAX_MAGNITUDE, and reciprocals of them that are still finite. */
static const double LARGEST_VARIANCE = 1e290, SMALLEST_VARIANCE = 1e-305;

static fitd_status check_weights(fitd_run *run, const fitd_gmm *model, const char *field)
{
    double sum = 0;
    for (size_t k = 0; k < model->components; k++) {
        if (!(model->weights[k] >= 0))
            return fitd_fail(run, FITD_UNUSABLE, field, "weights[%zu] of %s must be a number from 0 to 1", k, field);
        sum += model->weights[k];
    }
    if (!(fabs(sum - 1) <= WEIGHT_SUM_SLACK))
        return fitd_fail(run, FITD_UNUSABLE, field, "the weights of %s sum to %g, and must sum to 1", field, sum);
    return FITD_OK;
}

/* What is wrong with one component's covariance, or NULL. */
static const char *fault_of_covariance(const fitd_gmm *model, size_t k, double *work)
{
    size_t d = model->columns;
    for (size_t j = 0; j < d; j++) {
        double variance = model_variance(model, k, j);
        if (!(variance > 0))
            return "has a variance that is not a positive number";
        if (variance < SMALLEST_VARIANCE || variance > LARGEST_VARIANCE)
            return "has a variance too large or too small to compute with";
    }
    if (fitd_gmm_axis_aligned(model->structure))
        return NULL;
    const double *matrix = model_covariance(model, k);
    for (size_t i = 0; i < d; i++)
        for (size_t j = 0; j < i; j++)
            if (!(fabs(matrix[i * d + j] - matrix[j * d + i]) <=
                  SAME_COVARIANCE * sqrt(matrix[i * d + i]) * sqrt(matrix[j * d + j])))
                return "is not a symmetric matrix of numbers";
    memcpy(work, matrix, d * d * sizeof(double));
    return linalg_cholesky(d, work) ? NULL : "is not positive definite";
}

static fitd_status check_covariances(fitd_run *run, const fitd_gmm *model, const char *field)
{
    double *work = fitd_alloc(run, fitd_gmm_covariance_size(model), sizeof *work);
    for (size_t k = 0; work && k < model->components && fitd_check(run) == FITD_OK; k++) {
        const char *fault = fault_of_covariance(model, k, work);
        if (fault)
            return fitd_fail(run, FITD_UNUSABLE, field, "%s[%zu] of %s %s",
                             fitd_gmm_axis_aligned(model->structure) ? "variances" : "covariances", k, field, fault);
    }
    fitd_free(work);
    return fitd_status_of(run);
}

static fitd_status check_columns(fitd_run *run, const fitd_gmm *model, const char *field)
{
    for (size_t j = 0; model->about && j < model->table_columns; j++) {
        const fitd_gmm_column *own = &model->about[j];
        for (size_t i = 1; own->continuous && i < own->count; i++)
            if (!(own->values[i] > own->values[i - 1]))
                return fitd_fail(run, FITD_UNUSABLE, field, "point_masses[%zu] of %s must be in rising order", j,
                                 field);
    }
    return FITD_OK;
}

static bool is_usable(const fitd_gmm *model)
{
    const fitd_gmm_projection *own = &model->projection;
    bool usable = own->residual_variance >= SMALLEST_VARIANCE && own->residual_variance <= LARGEST_VARIANCE &&
                  model->columns > 0 && model->columns < own->columns;
    for (size_t j = 0; j < own->columns; j++)
        usable &= own->scales[j] * own->scales[j] >= SMALLEST_VARIANCE && own->scales[j] > 0 &&
                  own->scales[j] <= FITD_MAX_MAGNITUDE && fabs(own->centres[j]) <= FITD_MAX_MAGNITUDE;
    for (const double *axis = own->axes; axis < own->axes + model->columns * own->columns; axis += own->columns)
        usable &= fabs(linalg_dot(own->columns, axis, axis) - 1) <= WEIGHT_SUM_SLACK;
    return usable;
}

static fitd_status check_probabilities(fitd_run *run, const fitd_gmm *model, const char *field)
{
    for (size_t k = 0; k < model->components; k++) {
        for (size_t j = 0; j < model->categories; j++) {
            double sum = 0;
            for (size_t level = model->first_levels[j]; level < model->first_levels[j + 1]; level++)
                sum += model_probabilities(model, k)[level] >= 0 ? model_probabilities(model, k)[level] : NAN;
            if (!(fabs(sum - 1) <= WEIGHT_SUM_SLACK))
                return fitd_fail(run, FITD_UNUSABLE, field,
                                 "probabilities[%zu] of %s must sum to 1 for each column, and none may be negative", k,
                                 field);
        }
    }
    return FITD_OK;
}

fitd_status model_check(fitd_run *run, const fitd_gmm *model, const char *field)
{
    if (model->components == 0 || model->components > FITD_GMM_MAX_COMPONENTS || fitd_gmm_table_columns(model) == 0)
        return fitd_fail(run, FITD_UNUSABLE, field, "%s needs from 1 to %d components and at least one column", field,
                         FITD_GMM_MAX_COMPONENTS);
    if (model->covariances && !fitd_gmm_axis_aligned(model->structure) && model->columns > FITD_GMM_MAX_FULL_COLUMNS)
        return fitd_fail(run, FITD_TOO_LARGE, field, "%s has %zu columns, and the limit for covariance matrices is %d",
                         field, model->columns, FITD_GMM_MAX_FULL_COLUMNS);
    for (size_t i = 0; i < model->components * model->columns; i++)
        if (!(fabs(model->means[i]) <= 2 * FITD_MAX_MAGNITUDE))
            return fitd_fail(run, FITD_UNUSABLE, field, "means[%zu][%zu] of %s must be a number no larger than %g",
                             i / model->columns, i % model->columns, field, FITD_MAX_MAGNITUDE);
    if (model->weights && check_weights(run, model, field) != FITD_OK)
        return fitd_status_of(run);

    if (model->heavy_tails && !(*model->degrees_of_freedom >= 0.1 && *model->degrees_of_freedom <= 1e6))
        return fitd_fail(run, FITD_UNUSABLE, field, "degrees_of_freedom of %s must be from 0.1 to 1e6", field);
    if (!(model->rows >= 0 && model->prior_rows >= 0))
        return fitd_fail(run, FITD_UNUSABLE, field, "rows and prior_rows of %s may not be negative", field);

    if (model->projection.columns && !is_usable(model))
        return fitd_fail(
            run, FITD_UNUSABLE, field,
            "%s needs fewer axes than columns, each of length 1, and positive scales and residual_variance", field);
    if (check_columns(run, model, field) != FITD_OK || check_probabilities(run, model, field) != FITD_OK)
        return fitd_status_of(run);
    return model->covariances ? check_covariances(run, model, field) : FITD_OK;
}
