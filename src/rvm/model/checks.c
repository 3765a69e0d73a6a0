/* Checking the counts and numbers of a model. The run keeps the first failure, so few are tested for on the way. */
#include "rvm/model/checks.h"

#include <float.h>

#include "rvm/basis/basis.h"
#include "rvm/inputs/encoding.h"

#define refuse(run, ...) fitd_fail_as(run, FITD_UNUSABLE, "invalid_model", "model", __VA_ARGS__)

static void check_numbers(fitd_run *run, const char *name, const double *values, size_t count, double least,
                          double most)
{
    for (size_t i = 0; i < count && !fitd_failed(run); i++)
        if (!(values[i] >= least && values[i] <= most))
            refuse(run, "the model's %s must be %s, not %g%s", name,
                   most == 1                         ? "from 0 to 1"
                   : values[i] < least && least >= 0 ? "positive"
                                                     : "a number small enough to compute with",
                   values[i], values[i] == 0 ? "; if its numbers were rounded, store it with 15 digits or more" : "");
}

static void check_rows(fitd_run *run, const fitd_rvm *model, const char *name, const double *rows, size_t count)
{
    const size_t *levels = model->encoding.levels;
    for (size_t i = 0; i < count && !fitd_failed(run); i++, rows += model->columns)
        for (size_t j = 0; j < model->columns; j++)
            if (!is_usable_cell(rows[j], levels ? levels[j] : 0))
                refuse(run, "the model's %s must be %s, not %g", name,
                       levels && levels[j] ? "an index into the column's levels"
                                           : "a number small enough to compute with",
                       rows[j]);
}

static fitd_status check_counts(fitd_run *run, const fitd_rvm *model)
{
    const fitd_rvm_encoding *encoding = &model->encoding;
    if (model->kernel >= FITD_KERNEL_AUTO)
        return refuse(run, "a model must name its kernel");
    if (model->columns == 0 || model->columns > FITD_RVM_MAX_COLUMNS)
        return refuse(run, "a model has from 1 to %d columns, not %zu", FITD_RVM_MAX_COLUMNS, model->columns);
    if (model->classes == 1 || model->classes > FITD_RVM_MAX_CLASSES)
        return refuse(run, "a model has from 2 to %d classes, not %zu", FITD_RVM_MAX_CLASSES, model->classes);
    if (model->count > FITD_RVM_MAX_BASIS || model->landmarks.count > FITD_RVM_MAX_LANDMARKS)
        return refuse(run, "a model has at most %d vectors and %d landmarks", FITD_RVM_MAX_BASIS,
                      FITD_RVM_MAX_LANDMARKS);
    if (model->kernel == FITD_POLYNOMIAL && (model->degree < 1 || model->degree > FITD_RVM_MAX_DEGREE))
        return refuse(run, "a model's degree is from 1 to %d, not %zu", FITD_RVM_MAX_DEGREE, model->degree);
    for (size_t flag = 0; flag < encoding->flag_count; flag++)
        if (encoding->flagged[flag] >= model->columns ||
            (flag > 0 && encoding->flagged[flag] <= encoding->flagged[flag - 1]))
            return refuse(run, "the model's flagged_columns must be ascending, and below %zu", model->columns);
    if (fitd_rvm_is_automatic(model) && model->landmarks.count == 0)
        return refuse(run, "an automatic model needs at least one landmark");
    if (!fitd_rvm_is_automatic(model) && model->landmarks.count > 0 && !RVM_KERNELS[model->kernel].is_local)
        return refuse(run, "a model with this kernel has no landmarks");
    return FITD_OK;
}

static bool is_term(const fitd_rvm_encoding *encoding, size_t column, double level)
{
    if (level == -1)
        return encode_flag_of(encoding, column) != FITD_NONE;
    return encoding->levels && encoding->levels[column] ? is_usable_cell(level, encoding->levels[column]) : level == 0;
}

static void check_functions(fitd_run *run, const fitd_rvm *model)
{
    size_t outputs = fitd_rvm_outputs(model->classes);
    check_numbers(run, "weights", model->weights, model->count * outputs, -DBL_MAX, DBL_MAX);
    check_numbers(run, "bias", model->bias, outputs, -DBL_MAX, DBL_MAX);
    if (RVM_KERNELS[model->kernel].on_rows) {
        check_numbers(run, "gamma", model->gamma, fitd_rvm_features(model), 0, DBL_MAX);
        check_numbers(run, "flags", model->flags, model->count * model->encoding.flag_count, 0, 1);
        check_rows(run, model, "vectors", model->vectors, model->count);
        return;
    }
    for (size_t m = 0; m < model->count; m++) {
        if (model->picked[m] >= model->columns)
            refuse(run, "the model's vectors name column %zu, and it has only %zu", model->picked[m], model->columns);
        else if (!is_term(&model->encoding, model->picked[m], model->picked_levels ? model->picked_levels[m] : 0))
            refuse(run, "the model's vector_levels[%zu] is not something that column %zu has", m, model->picked[m]);
    }
}

static void check_shares(fitd_run *run, const char *name, const double *shares, size_t count)
{
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += shares[i];
    check_numbers(run, name, shares, count, 0, DBL_MAX);
    if (!(fabs(total - 1) < 0.05)) /* 256 shares of four decimals may be off by 0.013 */
        refuse(run,
               "the model's %s must sum to 1, not %g; if its numbers were rounded, store it with 15 digits or more",
               name, total);
}

static void check_automatic(fitd_run *run, const fitd_rvm *model)
{
    const fitd_rvm_response *response = &model->response;
    check_rows(run, model, "fills", model->encoding.fills, 1);
    for (size_t j = 0; model->encoding.levels && j < model->columns; j++)
        if (model->encoding.levels[j] && model->encoding.log_floors[j] != 0)
            refuse(run, "the model's log_floors must be 0 for column %zu, which has levels", j);
    check_numbers(run, "log_floors", model->encoding.log_floors, model->columns, 0, FITD_MAX_MAGNITUDE);
    check_numbers(run, "landmark_gamma", model->landmarks.gamma, model->columns, 0, DBL_MAX);
    check_shares(run, "landmark_shares", model->landmarks.shares, model->landmarks.count);
    if (model->classes == 0) {
        check_numbers(run, "noise_slope", &response->noise_slope, 1, -100, 100);
        check_numbers(run, "target_mean", &response->target_mean, 1, response->log_target ? DBL_MIN : -DBL_MAX,
                      DBL_MAX);
        return;
    }
    check_numbers(run, "temperature", &response->temperature, 1, DBL_MIN, DBL_MAX);
    check_numbers(run, "smoothing", &response->smoothing, 1, 0, 1);
    check_shares(run, "class_shares", response->class_shares, model->classes);
}

static void check_error_bars(fitd_run *run, const fitd_rvm *model)
{
    size_t size = model->count + 1;
    check_numbers(run, "noise_sd", &model->response.noise_sd, 1, DBL_MIN, DBL_MAX);
    check_numbers(run, "covariance_factor", model->covariance_factor, size * size, -DBL_MAX, DBL_MAX);
    check_numbers(run, "target_sd", &model->response.target_sd, 1, 0, 2 * FITD_MAX_MAGNITUDE);
    for (size_t a = 0; a < size; a++)
        for (size_t b = a + 1; b < size; b++)
            if (model->covariance_factor[a * size + b] != 0)
                refuse(run, "the model's covariance_factor must be lower triangular");
}

fitd_status checks_model(fitd_run *run, const fitd_rvm *model)
{
    if (check_counts(run, model) != FITD_OK)
        return fitd_status_of(run);
    check_functions(run, model);
    if (model->classes == 0)
        check_error_bars(run, model);
    check_rows(run, model, "landmarks", model->landmarks.points, model->landmarks.count);
    check_numbers(run, "landmark_radius", &model->landmarks.radius, 1, 0, FITD_MAX_MAGNITUDE);
    if (fitd_rvm_is_automatic(model))
        check_automatic(run, model);
    return fitd_status_of(run);
}
