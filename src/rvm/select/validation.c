/* Validation.
 *
 * The best trial's own loss flatters it, since those rows made it the best. So for each part of the held-out rows, the
 * choice among the trials and the calibration are made again from the other parts, and only then is that part predicted
 * and judged. It needs no further fit. */
#include "rvm/select/validation.h"

#include <float.h>

#include <gsl/gsl_cdf.h>

#include "rvm/select/calibration.h"
#include "rvm/select/comparison.h"

static const double COVERED = 0.95;

typedef struct judging {
    const cross_validation *cv;
    fitd_rvm_response *baselines; /* for each fold, of the rows outside it */
    double log_means[RVM_FOLDS];  /* their mean log target, if the chosen trial's scores are logs */
    rvm_trial machine, baseline;  /* only their losses, on the chosen trial's scale */
    fitd_rvm_validation *sums;
} judging;

/* As the user gave it. A whole count comes back whole, although it was scaled on the way. */
static double user_weight(const rvm_observations *held, size_t row)
{
    double weight = held->weights[row] / held->weight_scale;
    return fabs(weight - round(weight)) < 4 * DBL_EPSILON * weight ? round(weight) : weight;
}

static void judge_number(judging *self, const rvm_trial *trial, const fitd_rvm_response *response, size_t row)
{
    const rvm_observations *held = &self->cv->held;
    rvm_normal normal = trial_normal(trial, response, row);
    double target = held->target[row], weight = user_weight(held, row), z = gsl_cdf_ugaussian_Qinv((1 - COVERED) / 2);
    double error =
        fmin(fabs(target - response_mean(response, normal)), 2 * FITD_MAX_MAGNITUDE); /* it may have overflowed */
    double plain_error = target - self->baselines[held->fold[row]].target_mean;
    self->sums->rmse += weight * error * error;
    self->sums->baseline_rmse += weight * plain_error * plain_error;
    self->sums->coverage += weight * (response_quantile(response, normal, -z) <= target &&
                                      target <= response_quantile(response, normal, z));
    bool logs = self->machine.response.log_target && response->log_target;
    double scale =
        self->machine.response.log_target ? target : rows_target_scale(response->target_mean, response->target_sd);
    self->machine.losses[row] = pow(logs ? log(target) - normal.mean : error / scale, 2);
    self->baseline.losses[row] = pow(logs ? log(target) - self->log_means[held->fold[row]] : plain_error / scale, 2);
}

static void judge_class(judging *self, const rvm_trial *trial, const fitd_rvm_response *response, size_t row)
{
    const rvm_observations *held = &self->cv->held;
    size_t classes = held->classes, label = (size_t)held->labels[row];
    const double *shares = self->baselines[held->fold[row]].class_shares;
    double probabilities[FITD_RVM_MAX_CLASSES], weight = user_weight(held, row);
    trial_probabilities(trial, response, classes, row, probabilities);
    size_t predicted = response_class(classes, probabilities);
    self->machine.losses[row] = -log(probabilities[label]);
    self->baseline.losses[row] = -log(shares[label] > 0 ? shares[label] : response->class_shares[label]);
    self->sums->confusion[label * classes + predicted] += weight;
    self->sums->accuracy += weight * (predicted == label);
    self->sums->baseline_accuracy += weight * (response_class(classes, shares) == label);
    self->sums->log_loss += weight * self->machine.losses[row];
    self->sums->baseline_log_loss += weight * self->baseline.losses[row];
}

static fitd_status find_baselines(fitd_run *scope, judging *self)
{
    const rvm_observations *sample = &self->cv->sample;
    for (size_t fold = 0; fold < self->cv->folds; fold++) {
        fitd_rvm_options options;
        if (cv_training_options(scope, self->cv, fold, &options) != FITD_OK ||
            train_baseline(scope, sample->table.rows, &options, &self->baselines[fold]) != FITD_OK)
            return fitd_status_of(scope);
        double sum = 0, total = 0;
        for (size_t i = 0; self->machine.response.log_target && i < sample->table.rows; i++) {
            sum += options.row_weights[i] * log(sample->target[i]);
            total += options.row_weights[i];
        }
        self->log_means[fold] = total > 0 ? sum / total : 0;
    }
    return FITD_OK;
}

static void take_means(const cross_validation *cv, fitd_rvm_validation *sums)
{
    double total = 0;
    for (size_t i = 0; i < cv->held.table.rows; i++)
        total += user_weight(&cv->held, i);
    sums->rows = total;
    sums->r2 = sums->baseline_rmse > 0 ? fmax(1 - sums->rmse / sums->baseline_rmse, -DBL_MAX) : 0;
    sums->rmse = sqrt(sums->rmse / total);
    sums->baseline_rmse = sqrt(sums->baseline_rmse / total);
    sums->coverage /= total;
    sums->accuracy /= total;
    sums->baseline_accuracy /= total;
    sums->log_loss /= total;
    sums->baseline_log_loss /= total;
}

static fitd_status judge(fitd_run *scope, const rvm_contest *contest, fitd_rvm_validation *validation)
{
    const cross_validation *cv = &contest->cv;
    size_t rows = cv->held.table.rows;
    judging self = {.cv = cv, .machine = *contest_best(contest, FITD_NONE), .sums = validation};
    self.baseline = self.machine;
    self.baselines = fitd_alloc_zero(scope, cv->folds, sizeof *self.baselines);
    self.machine.losses = fitd_alloc(scope, rows, sizeof(double));
    self.baseline.losses = fitd_alloc(scope, rows, sizeof(double));
    if (fitd_failed(scope) || find_baselines(scope, &self) != FITD_OK)
        return fitd_status_of(scope);
    for (size_t part = 0; part < RVM_FOLDS; part++) {
        const rvm_trial *trial = contest_best(contest, part);
        fitd_rvm_response response;
        if (calibrate(scope, cv, trial, part, &response) != FITD_OK)
            return fitd_status_of(scope);
        for (size_t row = part; row < rows; row += RVM_FOLDS)
            (cv->held.classes ? judge_class : judge_number)(&self, trial, &response, row);
    }
    take_means(cv, validation);
    if (comparison_lead(cv, &self.machine, &self.baseline, FITD_NONE) > CLEAR && validation->r2 >= 0)
        return FITD_OK;
    if (cv->held.classes)
        fitd_warn(scope, "no_signal", FITD_NONE,
                  "on held-out rows the model is no better than the classes' shares, beyond chance: its log-loss is "
                  "%.3g, and theirs %.3g",
                  validation->log_loss, validation->baseline_log_loss);
    else
        fitd_warn(scope, "no_signal", FITD_NONE,
                  "on held-out rows the model is no better than the target's mean, beyond chance: its error is %.3g, "
                  "and the mean's %.3g",
                  validation->rmse, validation->baseline_rmse);
    return FITD_OK;
}

fitd_status validate(fitd_run *run, const rvm_contest *contest, fitd_rvm_validation *validation)
{
    size_t classes = contest->cv.held.classes;
    *validation = (fitd_rvm_validation){.confusion = fitd_alloc_zero(run, classes, classes * sizeof(double))};
    if (!validation->confusion)
        return fitd_status_of(run);
    fitd_run scope;
    fitd_scope_open(&scope, run);
    return fitd_scope_close(&scope, judge(&scope, contest, validation));
}
