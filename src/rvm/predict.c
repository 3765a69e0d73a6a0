/* Predicting with a model: its scores, and then its response to them. */
#include "fitd/rvm.h"

#include <string.h>

#include <gsl/gsl_cdf.h>

#include "base/scratch.h"
#include "rvm/checks.h"
#include "rvm/model/checks.h"
#include "rvm/model/probes.h"
#include "rvm/model/response.h"

fitd_status fitd_rvm_prepare(fitd_run *run, const fitd_rvm *model, const fitd_rvm_predictor **predictor)
{
    fitd_rvm_predictor *self = checks_model(run, model) == FITD_OK ? fitd_alloc(run, 1, sizeof *self) : NULL;
    *predictor = self;
    if (!self || predictor_open(run, model, self) != FITD_OK)
        return fitd_status_of(run);
    return model->check ? probes_verify(run, self) : FITD_OK;
}

/* Returns false if the value is wanted and is not finite. */
static bool put(double *results, size_t row, double value)
{
    if (results)
        results[row] = value;
    return !results || isfinite(value);
}

/* Each of these returns the first row that has a result which is not finite, or FITD_NONE. */

static size_t write_regression(const fitd_rvm *model, rvm_scores scores, size_t count, const fitd_rvm_predictions *to)
{
    const fitd_rvm_response *response = &model->response;
    double z = to->lower || to->upper ? gsl_cdf_ugaussian_Qinv((1 - to->level) / 2) : 0;
    bool returns = returns_to_baseline(model);
    for (size_t i = 0; i < count; i++) {
        rvm_normal normal =
            response_normal(response, scores.values[i], scores.variances[i], returns ? scores.novelty[i] : 0);
        double mean = response_mean(response, normal);
        if (to->textbook_sd)
            normal.variance = response_normal(response, scores.values[i], scores.variances[i], 0).variance;
        else if (!fitd_rvm_is_automatic(model))
            normal.variance += response->target_sd * response->target_sd * scores.novelty[i];
        if (!put(to->mean, i, mean) || !put(to->sd, i, response_sd(response, normal)) ||
            !put(to->lower, i, response_quantile(response, normal, -z)) ||
            !put(to->upper, i, response_quantile(response, normal, z)))
            return i;
    }
    return FITD_NONE;
}

static size_t write_classes(const fitd_rvm *model, rvm_scores scores, size_t count, double *probabilities,
                            int32_t *labels)
{
    size_t classes = model->classes, outputs = fitd_rvm_outputs(classes);
    for (size_t cell = 0; cell < count * outputs; cell++)
        if (!isfinite(scores.values[cell]))
            return cell / outputs;
    response_probabilities(&model->response, classes, scores.values, returns_to_baseline(model) ? scores.novelty : NULL,
                           count, probabilities);
    for (size_t i = 0; labels && i < count; i++)
        labels[i] = (int32_t)response_class(classes, probabilities + i * classes);
    return FITD_NONE;
}

fitd_status fitd_rvm_predict(fitd_run *run, const fitd_rvm_predictor *predictor, const fitd_table *data, size_t begin,
                             size_t end, const fitd_rvm_predictions *predictions)
{
    const fitd_rvm *model = &predictor->model;
    size_t count = end - begin;
    if (checks_prediction(run, model, data, begin, end, predictions) != FITD_OK)
        return fitd_status_of(run);
    rvm_scores scores = {0};
    double *probabilities = NULL;
    for (scratch block = {0}; scratch_next(run, &block);) {
        scores.values = scratch_doubles(&block, count * fitd_rvm_outputs(model->classes));
        scores.variances = model->classes ? NULL : scratch_doubles(&block, count);
        scores.novelty = predictions->novelty ? predictions->novelty : scratch_doubles(&block, count);
        probabilities =
            predictions->probabilities ? predictions->probabilities : scratch_doubles(&block, count * model->classes);
    }
    size_t overflowed = FITD_NONE;
    if (scores.values && predictor_score(run, predictor, data, begin, end, scores) == FITD_OK)
        overflowed = model->classes ? write_classes(model, scores, count, probabilities, predictions->labels)
                                    : write_regression(model, scores, count, predictions);
    fitd_free(scores.values);
    if (overflowed == FITD_NONE)
        return fitd_status_of(run);
    fitd_fail(run, FITD_UNUSABLE, "data", "a row's prediction is too large to compute with");
    return fitd_locate(run, begin + overflowed, FITD_NONE, FITD_NONE);
}
