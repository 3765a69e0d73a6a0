/* Calibration.
 *
 * The evidence pays nothing for the freedom to choose functions, so a machine is surer than it should be. A
 * regression's held-out log-likelihood is maximised over its noise_sd; and over noise_slope too, if a score test finds
 * the noise uneven. A classifier's is maximised over a temperature T and a share ε of the baseline b:
 *
 *     p = (1 − ε)(1 − pull) q + (ε + pull − ε pull) b,    q = softmax(scores / T).
 *
 * The coordinates are log T, with a standard normal prior, and logit ε, with Jeffreys's. So rows that are all predicted
 * rightly still leave the doubt that their number warrants. */
#include "rvm/select/calibration.h"

#include "rvm/inputs/groups.h"
#include "rvm/likelihood/likelihood.h"
#include "rvm/solver/quasi_newton.h"

enum { MOST_STEPS = 40, CELLS = 1024 };

static const double MOST_ERROR = 1e100; /* its square can still be summed */
static const double TOLERANCE = 1e-3;   /* of the log-likelihood */

typedef struct calibration {
    const cross_validation *cv;
    const rvm_trial *trial;
    size_t rows, excluded;
    bool sloped;                        /* noise_slope may differ from 0 */
    double slope_score, slope_variance; /* the log-likelihood's derivative by it, and that derivative's variance */
} calibration;

rvm_normal trial_normal(const rvm_trial *trial, const fitd_rvm_response *response, size_t row)
{
    return response_normal(response, trial->scores.values[row], trial->scores.variances[row],
                           trial->scores.novelty[row]);
}

void trial_probabilities(const rvm_trial *trial, const fitd_rvm_response *response, size_t classes, size_t row,
                         double *probabilities)
{
    response_probabilities(response, classes, trial->scores.values + row * fitd_rvm_outputs(classes),
                           trial->scores.novelty + row, 1, probabilities);
}

/* The held-out log-likelihood at log (noise_sd / the fits' own) and noise_slope. */
static fitd_status noise_likelihood(fitd_run *run, void *context, const double *point, double *value, double *gradient)
{
    calibration *self = context;
    const rvm_scores *scores = &self->trial->scores;
    fitd_rvm_response response = self->trial->response;
    response.noise_sd *= exp(point[0]);
    response.noise_slope = self->sloped ? point[1] : 0;
    *value = gradient[0] = gradient[1] = self->slope_variance = 0;
    for (size_t i = 0; i < self->rows && check_sometimes(run, i, 0) == FITD_OK; i++) {
        rvm_normal normal = trial_normal(self->trial, &response, i);
        double weight = cv_weight(self->cv, i, self->excluded), by_slope;
        double square = pow(cv_target(self->cv, self->trial, i) - normal.mean, 2) / normal.variance;
        double noise = (1 - scores->novelty[i]) * pow(response_noise(&response, scores->values[i], &by_slope), 2);
        double by_level = (square - 1) * noise / normal.variance;
        *value -= weight * (log(normal.variance) + square) / 2;
        gradient[0] += weight * by_level;
        gradient[1] += weight * by_level * by_slope;
        self->slope_variance += cv_variance_weight(self->cv, weight) * pow(by_level * by_slope, 2);
    }
    self->slope_score = gradient[1];
    gradient[1] = self->sloped ? gradient[1] : 0;
    return fitd_status_of(run);
}

static fitd_status calibrate_noise(fitd_run *run, calibration *self, fitd_rvm_response *response)
{
    double point[] = {0, 0}, value;
    smooth_function function = {2, noise_likelihood, NULL, self, .longest_step = 1, TOLERANCE, MOST_STEPS};
    if (quasi_newton_maximise(run, &function, point, &value) != FITD_OK)
        return fitd_status_of(run);
    self->sloped = fabs(self->slope_score) > SIGNIFICANT * sqrt(self->slope_variance);
    if (self->sloped)
        quasi_newton_maximise(run, &function, point, &value);
    /* That held-out rows show less noise than the evidence does is only their luck. */
    bool is_from_evidence = !self->sloped && self->trial->recipe->settings.noise_sd == 0;
    response->noise_sd *= exp(is_from_evidence ? fmax(point[0], 0) : point[0]);
    response->noise_slope = point[1];
    return fitd_status_of(run);
}

static double logistic(double x)
{
    return 1 / (1 + exp(-x));
}

/* `scores` are over T, and `own` is their softmax. */
static void add_row(const calibration *self, size_t row, double smoothing, const double *scores, const double *own,
                    double *value, double *gradient)
{
    size_t classes = self->cv->held.classes, label = (size_t)self->cv->held.labels[row];
    double share = self->trial->response.class_shares[label];
    double kept = (1 - smoothing) * (1 - self->trial->scores.novelty[row]);
    double lead =
        classes == 2 ? ((double)label - own[1]) * scores[0] : scores[label] - linalg_dot(classes, own, scores);
    double probability = kept * own[label] + (1 - kept) * share, weight = cv_weight(self->cv, row, self->excluded);
    *value += weight * log(probability);
    gradient[0] -= weight * kept * own[label] * lead / probability;
    gradient[1] += weight * kept * smoothing * (share - own[label]) / probability;
}

static fitd_status log_posterior(fitd_run *run, void *context, const double *point, double *value, double *gradient)
{
    const calibration *self = context;
    size_t classes = self->cv->held.classes, outputs = fitd_rvm_outputs(classes), step = CELLS / classes;
    double temperature = exp(point[0]), smoothing = logistic(point[1]), scores[CELLS], own[CELLS + RADIAL_PANEL];
    *value = (log(smoothing * (1 - smoothing)) - point[0] * point[0]) / 2;
    gradient[0] = -point[0];
    gradient[1] = 0.5 - smoothing;
    for (size_t first = 0; first < self->rows && fitd_check(run) == FITD_OK; first += step) {
        size_t count = self->rows - first < step ? self->rows - first : step;
        for (size_t cell = 0; cell < count * outputs; cell++)
            scores[cell] = self->trial->scores.values[first * outputs + cell] / temperature;
        softmax_probabilities(classes, scores, count, own, NULL);
        for (size_t i = 0; i < count; i++)
            add_row(self, first + i, smoothing, scores + i * outputs, own + i * classes, value, gradient);
    }
    return fitd_status_of(run);
}

fitd_status calibrate(fitd_run *run, const cross_validation *cv, const rvm_trial *trial, size_t excluded,
                      fitd_rvm_response *response)
{
    calibration self = {cv, trial, cv->starts[trial->folds], .excluded = excluded};
    *response = trial->response;
    if (!cv->held.classes)
        return cv->options.noise_sd > 0 ? FITD_OK : calibrate_noise(run, &self, response);
    double point[] = {0, -log(1 + (double)self.rows) / 2}, value;
    smooth_function function = {2, log_posterior, NULL, &self, .longest_step = 1, TOLERANCE, MOST_STEPS};
    fitd_status status = quasi_newton_maximise(run, &function, point, &value);
    response->temperature = exp(point[0]);
    response->smoothing = logistic(point[1]);
    return status;
}

/* Errors are in units of the target's sd, which on the scale of its logarithm is about sd / mean. */
static void find_errors(const cross_validation *cv, const fitd_rvm_response *response, size_t row, rvm_trial *trial)
{
    rvm_normal normal = trial_normal(trial, response, row);
    double unit = rows_target_scale(response->target_mean, response->target_sd);
    double score_unit = response->log_target ? fmin(unit / response->target_mean, 1) : unit;
    double target = cv_target(cv, trial, row), score_error = fabs(target - normal.mean);
    double error = fabs(cv->held.target[row] - response_mean(response, normal));
    double deviation = fmin(score_error / sqrt(normal.variance), MOST_ERROR);
    trial->losses[row] = pow(fmax(fmin(score_error / score_unit, MOST_ERROR), EXACT), 2);
    trial->errors[row] = pow(fmin(error / unit, MOST_ERROR), 2);
    trial->log_losses[row] = (log(normal.variance) + deviation * deviation) / 2 + (response->log_target ? target : 0);
}

fitd_status calibration_find_losses(fitd_run *run, const cross_validation *cv, rvm_trial *trial)
{
    fitd_rvm_response response = trial->response;
    size_t classes = cv->held.classes;
    if (calibrate(run, cv, trial, FITD_NONE, &response) != FITD_OK)
        return fitd_status_of(run);
    for (size_t i = 0; i < cv->starts[trial->folds]; i++) {
        double probabilities[FITD_RVM_MAX_CLASSES];
        if (classes) {
            trial_probabilities(trial, &response, classes, i, probabilities);
            trial->losses[i] = -log(probabilities[cv->held.labels[i]]);
        } else {
            find_errors(cv, &response, i, trial);
        }
    }
    return FITD_OK;
}
