/* Cross-validation: quick fits without one fold each, scored on that fold. Equal rows are one row, so they are held out
 * together. */
#include "rvm/select/cross_validation.h"

#include <math.h>

#include <gsl/gsl_statistics_double.h>

#include "base/reduce.h"
#include "rvm/solver/solve.h"

enum {
    ENOUGH_HELD_OUT = 800, /* rows; fewer folds are fitted where they hold out this many */
    MOST_PROBES = 2048,
    PROBE_CELLS = 1 << 28, /* that the search for neighbours may compare */
    PROBES_PER_TASK = 32,
};

struct cross_validation {
    rvm_rows rows, training[RVM_FOLDS];
    size_t folds;
    uint64_t seed;
    double lowest, highest; /* regression: predictions are held to these, so that one remote row cannot decide */
    /* Held-out rows, each with its nearest other row. */
    size_t probe_count, probes[MOST_PROBES], neighbours[MOST_PROBES];
    double gaps[MOST_PROBES];
    radial_centres laid_out; /* every row, while the neighbours are found */
};

/* The sums over the folds. */
enum { LOSS, ERROR, WEIGHT, VECTORS, AGREEMENT, AGREEMENT_VARIANCE, AT_LIMIT, SUMS };

typedef struct batch {
    const cross_validation *cv;
    const rvm_trial *trial;
} batch;

static fitd_status find_neighbours(fitd_run *scope, void *context, size_t index, void *scratch)
{
    cross_validation *self = context;
    double *distances = scratch;
    size_t end = (index + 1) * PROBES_PER_TASK < self->probe_count ? (index + 1) * PROBES_PER_TASK : self->probe_count;
    for (size_t p = index * PROBES_PER_TASK; p < end && fitd_check(scope) == FITD_OK; p++) {
        radial_chosen()->distances(&self->laid_out, rows_input(&self->rows, self->probes[p]), 1, distances, 0);
        distances[self->probes[p]] = INFINITY;
        size_t nearest = 0;
        double gap = INFINITY;
        for (size_t i = 0; i < self->rows.count; i++) {
            if (distances[i] < gap) {
                nearest = i;
                gap = distances[i];
            }
        }
        self->neighbours[p] = nearest;
        self->gaps[p] = gap;
    }
    return fitd_status_of(scope);
}

fitd_status cv_open(fitd_run *run, const rvm_rows *rows, uint64_t seed, cross_validation **cv)
{
    cross_validation *self = *cv = fitd_alloc_zero(run, 1, sizeof *self);
    if (!self)
        return fitd_status_of(run);
    size_t folds = (RVM_FOLDS * ENOUGH_HELD_OUT + rows->count - 1) / rows->count;
    self->rows = *rows;
    self->folds = folds < RVM_FOLDS ? folds : RVM_FOLDS;
    self->seed = seed;
    gsl_stats_minmax(&self->lowest, &self->highest, rows->targets, 1, rows->count);
    double margin = (self->highest - self->lowest) / 4;
    self->lowest -= margin;
    self->highest += margin;
    for (size_t fold = 0; fold < self->folds; fold++)
        if (rows_without_fold(run, rows, fold, &self->training[fold]) != FITD_OK)
            break;
    return fitd_status_of(run);
}

fitd_status cv_find_neighbours(fitd_run *run, cross_validation *self, const double *gamma, double *spacing)
{
    const rvm_rows *rows = &self->rows;
    size_t affordable = PROBES_PER_TASK + PROBE_CELLS / (rows->count * rows->columns);
    for (size_t i = 0; i < rows->count && self->probe_count < MOST_PROBES && self->probe_count < affordable; i++)
        if (rows->fold[i] < self->folds)
            self->probes[self->probe_count++] = i;
    if (basis_centres(run, rows_matrix(rows), gamma, &self->laid_out) != FITD_OK ||
        fitd_parallel(run, (self->probe_count + PROBES_PER_TASK - 1) / PROBES_PER_TASK,
                      self->laid_out.padded * sizeof(double), find_neighbours, self) != FITD_OK)
        return fitd_status_of(run);
    fitd_free((void *)self->laid_out.panels);
    *spacing = gsl_stats_median(self->gaps, 1, self->probe_count);
    return FITD_OK;
}

/* Turns the scores of every row into residuals, and sums what the fold's own rows say. */
static void judge(const cross_validation *self, size_t fold, double *scores, double *sums)
{
    const rvm_rows *rows = &self->rows;
    size_t outputs = rows->outputs;
    for (size_t i = 0; i < rows->count; i++) {
        if (rows->classes == 0)
            scores[i] = fmin(fmax(scores[i], self->lowest), self->highest);
        double log_likelihood = likelihood_of(rows)->residuals(rows, i, 1, scores + i * outputs, scores + i * outputs);
        if (rows->fold[i] == fold) {
            sums[LOSS] -= log_likelihood;
            sums[ERROR] += rows->weights[i] * fabs(scores[i * outputs]);
            sums[WEIGHT] += rows->weights[i];
        }
    }
    /* A classifier's residuals differ too much in size for one variance to serve. */
    double mean_square = linalg_dot(rows->count, scores, scores) / rows->count;
    for (size_t p = 0; p < self->probe_count; p++) {
        if (rows->fold[self->probes[p]] != fold)
            continue;
        double product =
            linalg_dot(outputs, scores + self->probes[p] * outputs, scores + self->neighbours[p] * outputs);
        sums[AGREEMENT] += product;
        sums[AGREEMENT_VARIANCE] += rows->classes ? product * product : mean_square * mean_square;
    }
}

static fitd_status try_fold(fitd_run *scope, void *context, size_t fold, void *scratch, double *sums)
{
    (void)scratch;
    batch *job = context;
    const cross_validation *self = job->cv;
    const rvm_rows *rows = &self->rows, *training = &self->training[fold];
    if (training->count == 0 || training->count == rows->count)
        return FITD_OK;
    rvm_dictionary dictionary = job->trial->dictionary;
    dictionary.centres = training->inputs;
    fitd_rvm_options options = fitd_rvm_defaults();
    options.seed = self->seed;
    options.noise_sd = job->trial->noise_sd;
    fitd_table inputs = rows_matrix(rows);
    double *scores = fitd_alloc(scope, rows->count, rows->outputs * sizeof(double));
    rvm_solution solution;
    rvm_basis basis;
    matrix_view weights;
    if (!scores || solve(scope, training, &dictionary, &options, true, &solution) != FITD_OK ||
        machine_active(scope, &solution.machine, &basis, &weights) != FITD_OK ||
        basis_scores(scope, &basis, &inputs, weights, scores) != FITD_OK)
        return fitd_status_of(scope);
    sums[AT_LIMIT] = solution.machine.at_limit;
    sums[VECTORS] = (double)basis.size - 1;
    judge(self, fold, scores, sums);
    return FITD_OK;
}

fitd_status cv_try(fitd_run *run, const cross_validation *cv, rvm_trial *trial)
{
    batch job = {.cv = cv, .trial = trial};
    double sums[SUMS];
    if (reduce(run, &(reduction){cv->folds, SUMS, .add_block = try_fold, .context = &job}, sums) != FITD_OK)
        return fitd_status_of(run);
    trial->loss = sums[WEIGHT] > 0 ? sums[LOSS] / sums[WEIGHT] : 0;
    trial->error = sums[WEIGHT] > 0 ? sums[ERROR] / sums[WEIGHT] : 0;
    trial->pattern = sums[AGREEMENT_VARIANCE] > 0 ? sums[AGREEMENT] / sqrt(sums[AGREEMENT_VARIANCE]) : 0;
    trial->weight = sums[WEIGHT];
    trial->vectors = sums[VECTORS] / cv->folds;
    trial->at_limit = sums[AT_LIMIT] > 0;
    return FITD_OK;
}
