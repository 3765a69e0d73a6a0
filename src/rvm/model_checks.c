/* Checking the counts and numbers of a model that a caller supplies. */
#include "rvm/checks.h"

#include <float.h>

static const char INVALID[] = "invalid_model";

static fitd_status check_numbers(fitd_run *run, const char *name, const double *values, size_t count, double least,
                                 double most)
{
    for (size_t i = 0; i < count; i++)
        if (!(values[i] >= least && values[i] <= most))
            return fitd_fail_as(run, FITD_UNUSABLE, INVALID, "model", "the model's %s must be %s, not %g", name,
                                values[i] < least && least >= 0 ? "positive" : "a number small enough to compute with",
                                values[i]);
    return FITD_OK;
}

static fitd_status check_counts(fitd_run *run, const fitd_rvm *model)
{
    if (model->columns == 0 || model->columns > FITD_RVM_MAX_COLUMNS)
        return fitd_fail_as(run, FITD_UNUSABLE, INVALID, "model", "a model has from 1 to %d columns, not %zu",
                            FITD_RVM_MAX_COLUMNS, model->columns);
    if (model->classes == 1 || model->classes > FITD_RVM_MAX_CLASSES)
        return fitd_fail_as(run, FITD_UNUSABLE, INVALID, "model", "a model has from 2 to %d classes, not %zu",
                            FITD_RVM_MAX_CLASSES, model->classes);
    if (model->count > FITD_RVM_MAX_BASIS || model->landmarks.count > FITD_RVM_MAX_LANDMARKS)
        return fitd_fail_as(run, FITD_UNUSABLE, INVALID, "model", "a model has at most %d vectors and %d landmarks",
                            FITD_RVM_MAX_BASIS, FITD_RVM_MAX_LANDMARKS);
    for (size_t m = 0; model->kernel == FITD_LINEAR && m < model->count; m++)
        if (model->picked[m] >= model->columns)
            return fitd_fail_as(run, FITD_UNUSABLE, INVALID, "model",
                                "the model's vectors name column %zu, and it has only %zu", model->picked[m],
                                model->columns);
    if (model->kernel == FITD_LINEAR && model->landmarks.count > 0)
        return fitd_fail_as(run, FITD_UNUSABLE, INVALID, "model", "a model with the linear kernel has no landmarks");
    return FITD_OK;
}

/* The run keeps the first failure. */
fitd_status checks_model(fitd_run *run, const fitd_rvm *model)
{
    if (check_counts(run, model) != FITD_OK)
        return fitd_status_of(run);
    size_t outputs = fitd_rvm_outputs(model->classes), size = model->count + 1;
    double cell = FITD_MAX_MAGNITUDE, any = DBL_MAX;
    check_numbers(run, "weights", model->weights, model->count * outputs, -any, any);
    check_numbers(run, "bias", model->bias, outputs, -any, any);
    if (model->kernel == FITD_RBF) {
        check_numbers(run, "gamma", model->gamma, model->columns, 0, any);
        check_numbers(run, "vectors", model->vectors, model->count * model->columns, -cell, cell);
    }
    if (model->classes)
        return fitd_status_of(run);
    check_numbers(run, "noise_sd", &model->noise_sd, 1, DBL_MIN, any);
    check_numbers(run, "covariance_factor", model->covariance_factor, size * size, -any, any);
    check_numbers(run, "landmarks", model->landmarks.points, model->landmarks.count * model->columns, -cell, cell);
    check_numbers(run, "landmark_radius", &model->landmarks.radius, 1, 0, cell);
    check_numbers(run, "target_sd", &model->landmarks.target_sd, 1, 0, 2 * cell);
    for (size_t a = 0; a < size; a++)
        for (size_t b = a + 1; b < size; b++)
            if (model->covariance_factor[a * size + b] != 0)
                return fitd_fail_as(run, FITD_UNUSABLE, INVALID, "model",
                                    "the model's covariance_factor must be lower triangular");
    return fitd_status_of(run);
}
