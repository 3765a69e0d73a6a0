/* A fit from end to end: check the request, choose the settings, train on all rows, and calibrate. */
#include "fitd/rvm.h"

#include "rvm/checks.h"
#include "rvm/inputs/groups.h"
#include "rvm/model/probes.h"
#include "rvm/select/search.h"

fitd_rvm_options fitd_rvm_defaults(void)
{
    return (fitd_rvm_options){
        .kernel = FITD_KERNEL_AUTO, .degree = 3, .max_iterations = 1000, .tolerance = 1e-6, .validate = true};
}

/* In each of these the result is taken from `run`, and all else from `scope`. */

static fitd_status finish(fitd_run *run, const rvm_rows *rows, fitd_rvm_result *result)
{
    return checks_result(run, result) == FITD_OK ? probes_write(run, rows, &result->model) : fitd_status_of(run);
}

static fitd_status fit_textbook(fitd_run *run, fitd_run *scope, const fitd_table *data, const fitd_rvm_options *options,
                                fitd_rvm_result *result)
{
    rvm_settings settings = {first_kernel(options), .noise_sd = options->noise_sd};
    rvm_rows rows;
    if (train_gather(scope, data, options, &settings, &rows) != FITD_OK)
        return fitd_status_of(scope);
    if (checks_textbook_rows(run, &rows, options) != FITD_OK)
        return fitd_status_of(run);
    if (options->width == FITD_WIDTH_GIVEN) {
        double *gamma = fitd_alloc(scope, data->columns, sizeof *gamma);
        for (size_t j = 0; gamma && j < data->columns; j++)
            gamma[j] = options->gamma[options->gamma_length == 1 ? 0 : j];
        settings.gamma = gamma;
    } else if (RVM_KERNELS[options->kernel].on_rows) {
        rvm_choice choice = {0};
        search_settings(scope, data, options, &choice);
        settings.gamma = choice.settings.gamma;
    }
    if (fitd_failed(scope))
        return fitd_status_of(scope);
    if (train(run, data, options, &settings, &rows, result) != FITD_OK)
        return fitd_status_of(run);
    if (options->noise_sd > 0)
        result->model.response.noise_sd = options->noise_sd;
    return finish(run, &rows, result);
}

static fitd_status fit_automatic(fitd_run *run, fitd_run *scope, const fitd_table *data, fitd_rvm_options *options,
                                 fitd_rvm_result *result)
{
    rvm_choice choice;
    if (search_settings(run, data, options, &choice) != FITD_OK)
        return fitd_status_of(run);
    double *weights = choice.weight_scale < 1 ? fitd_alloc(scope, data->rows, sizeof *weights) : NULL;
    for (size_t i = 0; weights && i < data->rows; i++)
        weights[i] = choice.weight_scale * weight_of(options->row_weights, i);
    options->row_weights = weights ? weights : options->row_weights;
    rvm_rows rows;
    if (fitd_failed(scope) || train_gather(scope, data, options, &choice.settings, &rows) != FITD_OK)
        return fitd_status_of(scope);
    if (train(run, data, options, &choice.settings, &rows, result) != FITD_OK)
        return fitd_status_of(run);
    fitd_rvm_response *response = &result->model.response;
    const fitd_rvm_response *calibrated = &choice.calibration;
    if (options->noise_sd > 0 || calibrated->noise_sd > 0)
        response->noise_sd = options->noise_sd > 0 ? options->noise_sd : calibrated->noise_sd;
    response->noise_slope = calibrated->noise_slope;
    response->temperature = calibrated->temperature;
    response->smoothing = calibrated->smoothing;
    result->validation = choice.validation;
    return finish(run, &rows, result);
}

fitd_status fitd_rvm_fit(fitd_run *run, const fitd_table *data, const fitd_rvm_options *options,
                         fitd_rvm_result *result)
{
    fitd_rvm_options known = *options;
    if (checks_request(run, data, options, &known.row_weights) != FITD_OK)
        return fitd_status_of(run);
    fitd_run scope;
    fitd_scope_open(&scope, run);
    return fitd_scope_close(&scope, fitd_rvm_is_textbook(options) ? fit_textbook(run, &scope, data, &known, result)
                                                                  : fit_automatic(run, &scope, data, &known, result));
}
