/* Comparing trials.
 *
 * A row's loss is its log-loss, or its squared error. The same rows are hard for both trials, so the difference of each
 * row's losses has a far smaller standard error than either loss.
 *
 * A logged target and a plain one differ mostly in their intervals, so they are compared by the log-loss of the
 * predicted density; unless that would choose a trial whose mean is significantly the worse. */
#include "rvm/select/comparison.h"

#include <gsl/gsl_statistics_double.h>

#include "rvm/inputs/encoding.h"
#include "rvm/select/calibration.h"

enum { MOST_PROBES = 2048, PROBE_CELLS = 1 << 28 /* that the search for neighbours may compare */ };

static double paired_lead(const cross_validation *cv, const double *own, const double *others, size_t rows,
                          size_t excluded)
{
    double total = 0, sum = 0, variance = 0, largest = 0;
    for (size_t i = 0; i < rows; i++) {
        total += cv_weight(cv, i, excluded);
        sum += cv_weight(cv, i, excluded) * (others[i] - own[i]);
        largest = fmax(largest, fabs(others[i] - own[i]));
    }
    for (size_t i = 0; i < rows; i++) {
        double deviation = (others[i] - own[i] - sum / total) / largest;
        variance += cv_variance_weight(cv, cv_weight(cv, i, excluded)) * deviation * deviation;
    }
    return variance > 0 ? sum / largest / sqrt(variance) : 0;
}

double comparison_lead(const cross_validation *cv, const rvm_trial *trial, const rvm_trial *other, size_t excluded)
{
    size_t rows = cv->starts[trial->folds < other->folds ? trial->folds : other->folds];
    if (trial->response.log_target == other->response.log_target)
        return paired_lead(cv, trial->losses, other->losses, rows, excluded);
    double by_error = paired_lead(cv, trial->errors, other->errors, rows, excluded);
    return by_error < -SIGNIFICANT ? by_error : paired_lead(cv, trial->log_losses, other->log_losses, rows, excluded);
}

/* Writes each output's target less its prediction. */
static void find_residuals(const cross_validation *cv, const rvm_trial *trial, size_t row, double *residuals)
{
    size_t classes = cv->held.classes;
    if (!classes) {
        double error = cv_target(cv, trial, row) - trial_normal(trial, &trial->response, row).mean;
        *residuals = trial->losses[row] > EXACT * EXACT ? copysign(sqrt(trial->losses[row]), error) : 0;
        return;
    }
    trial_probabilities(trial, &trial->response, classes, row, residuals);
    for (size_t k = 0; k < classes; k++)
        residuals[k] = (k == (size_t)cv->held.labels[row]) - residuals[k];
}

/* A row's neighbour is the nearest with other inputs. */
static size_t find_neighbour(const radial_centres *laid_out, const fitd_table *features, size_t row, double *distances)
{
    radial_chosen()->distances(laid_out, fitd_row(features, row), 1, distances, 0);
    size_t nearest = FITD_NONE;
    for (size_t i = 0; i < features->rows; i++)
        if (distances[i] > 0 && (nearest == FITD_NONE || distances[i] < distances[nearest]))
            nearest = i;
    return nearest;
}

static fitd_status find_pattern(fitd_run *scope, const cross_validation *cv, const rvm_trial *trial, double *pattern,
                                double *spacing)
{
    const rvm_settings *settings = &trial->recipe->settings;
    size_t rows = cv->starts[trial->folds], width = cv->held.classes ? cv->held.classes : 1, count = 0;
    double *distances = fitd_alloc(scope, radial_padded(rows), sizeof *distances), gaps[MOST_PROBES];
    fitd_table features;
    radial_centres laid_out;
    if (encode_table(scope, &settings->scales->encoding, &cv->held.table, NULL, rows, &features) != FITD_OK ||
        basis_centres(scope, features, settings->gamma, &laid_out) != FITD_OK)
        return fitd_status_of(scope);
    double sum = 0, squares = 0, own[FITD_RVM_MAX_CLASSES], others[FITD_RVM_MAX_CLASSES];
    for (size_t i = 0;
         i < rows && i < MOST_PROBES && i * rows * features.columns < PROBE_CELLS && fitd_check(scope) == FITD_OK;
         i++) {
        size_t neighbour = find_neighbour(&laid_out, &features, i, distances);
        if (neighbour == FITD_NONE)
            break;
        gaps[count++] = distances[neighbour];
        find_residuals(cv, trial, i, own);
        find_residuals(cv, trial, neighbour, others);
        double product = linalg_dot(width, own, others);
        sum += product;
        squares += product * product;
    }
    /* Most pairs are each other's neighbours, and so are counted twice. */
    *pattern = squares > 0 ? sum / sqrt(2 * squares) : 0;
    *spacing = count ? ldexp(gsl_stats_median(gaps, 1, count), trial->octave) : INFINITY;
    return fitd_status_of(scope);
}

fitd_status comparison_pattern(fitd_run *run, const cross_validation *cv, const rvm_trial *trial, double *pattern,
                               double *spacing)
{
    fitd_run scope;
    fitd_scope_open(&scope, run);
    return fitd_scope_close(&scope, find_pattern(&scope, cv, trial, pattern, spacing));
}
