/* Cross-validation, by the same code that makes and uses the final model. */
#include "rvm/select/cross_validation.h"

#include <string.h>

#include "base/scratch.h"
#include "rvm/select/gp_widths.h"

fitd_status cv_open(fitd_run *run, const rvm_observations *sample, const fitd_rvm_options *options,
                    cross_validation *self)
{
    size_t folds = (RVM_FOLDS * 2 * SEARCH_SAMPLE + sample->clusters - 1) / sample->clusters, rows = 0;
    *self = (cross_validation){
        .sample = *sample, .options = fitd_rvm_defaults(), .folds = folds < RVM_FOLDS ? folds : RVM_FOLDS};
    self->options.target = sample->target;
    self->options.labels = sample->labels;
    self->options.classes = sample->classes;
    self->options.row_weights = sample->weights;
    self->options.kernel = options->kernel;
    self->options.degree = options->degree;
    self->options.seed = options->seed;
    self->options.noise_sd = options->noise_sd;
    for (size_t i = 0; i < sample->table.rows; i++)
        rows += sample->fold[i] < self->folds;
    if (observations_open(run, sample, rows, &self->held) != FITD_OK)
        return fitd_status_of(run);
    for (size_t fold = 0; fold < self->folds && fitd_check(run) == FITD_OK; fold++) {
        for (size_t i = 0; i < sample->table.rows; i++)
            if (sample->fold[i] == fold)
                observations_append(&self->held, fitd_row(&sample->table, i), observations_value(sample, i),
                                    sample->weights[i], fold);
        self->starts[fold + 1] = self->held.table.rows;
    }
    return fitd_status_of(run);
}

fitd_status cv_training_options(fitd_run *run, const cross_validation *self, size_t fold, fitd_rvm_options *options)
{
    double *weights = fitd_alloc(run, self->sample.table.rows, sizeof *weights);
    for (size_t i = 0; weights && i < self->sample.table.rows; i++)
        weights[i] = self->sample.fold[i] == fold ? 0 : self->sample.weights[i];
    *options = self->options;
    options->row_weights = weights;
    return fitd_status_of(run);
}

typedef struct batch {
    const cross_validation *cv;
    const rvm_trial *trial;
    double noise_sds[RVM_FOLDS];
    bool at_limit[RVM_FOLDS];
} batch;

static fitd_status train_without(fitd_run *scope, const batch *job, size_t fold, fitd_rvm_result *result)
{
    const rvm_recipe *recipe = job->trial->recipe;
    const fitd_table *table = &job->cv->sample.table;
    rvm_settings settings = recipe->settings;
    fitd_rvm_options options;
    rvm_rows rows;
    if (cv_training_options(scope, job->cv, fold, &options) != FITD_OK ||
        train_gather(scope, table, &options, &settings, &rows) != FITD_OK)
        return fitd_status_of(scope);
    struct fold_widths *own = recipe->fold_widths ? &recipe->fold_widths[fold] : NULL;
    if (own && !own->learnt)
        own->learnt = gp_widths_learn(scope, &rows, own->gamma) == FITD_OK;
    double *gamma = fitd_alloc(scope, rows.columns, sizeof *gamma);
    if (fitd_failed(scope))
        return fitd_status_of(scope);
    for (size_t j = 0; j < rows.columns; j++)
        gamma[j] = ldexp(own ? own->gamma[j] : settings.gamma[j], job->trial->octave);
    settings.gamma = gamma;
    settings.quick = true;
    return train(scope, table, &options, &settings, &rows, result);
}

static fitd_status predict_fold(fitd_run *scope, void *context, size_t index, void *unused)
{
    (void)unused;
    batch *job = context;
    const cross_validation *self = job->cv;
    size_t fold = job->trial->folds + index, begin = self->starts[fold], end = self->starts[fold + 1];
    fitd_rvm_result result = {0};
    fitd_rvm_predictor predictor;
    if (train_without(scope, job, fold, &result) != FITD_OK ||
        predictor_open(scope, &result.model, &predictor) != FITD_OK)
        return fitd_status_of(scope);
    job->noise_sds[fold] = result.model.response.noise_sd;
    job->at_limit[fold] = fitd_warning_count(scope) > 0; /* train warns only of its limits */
    rvm_scores scores = scores_from(job->trial->scores, begin, fitd_rvm_outputs(self->held.classes));
    if (!returns_to_baseline(&result.model)) {
        memset(job->trial->scores.novelty + begin, 0, (end - begin) * sizeof(double));
        scores.novelty = NULL;
    }
    return predictor_score(scope, &predictor, &self->held.table, begin, end, scores);
}

static fitd_status open_trial(fitd_run *run, const cross_validation *self, rvm_trial *trial)
{
    size_t rows = self->held.table.rows, classes = self->held.classes;
    for (scratch block = {0}; scratch_next(run, &block);) {
        trial->losses = scratch_doubles(&block, rows);
        trial->errors = scratch_doubles(&block, rows);
        trial->log_losses = scratch_doubles(&block, rows);
        trial->scores.values = scratch_doubles(&block, rows * fitd_rvm_outputs(classes));
        trial->scores.variances = classes ? NULL : scratch_doubles(&block, rows);
        trial->scores.novelty = scratch_doubles(&block, rows);
    }
    trial->response = (fitd_rvm_response){.log_target = trial->recipe->settings.log_target, .temperature = 1};
    return fitd_failed(run) ? fitd_status_of(run)
                            : train_baseline(run, self->sample.table.rows, &self->options, &trial->response);
}

fitd_status cv_predict(fitd_run *run, const cross_validation *self, size_t folds, rvm_trial *trial)
{
    batch job = {.cv = self, .trial = trial};
    if ((trial->folds == 0 && open_trial(run, self, trial) != FITD_OK) ||
        fitd_parallel(run, folds - trial->folds, 0, predict_fold, &job) != FITD_OK)
        return fitd_status_of(run);
    for (; trial->folds < folds; trial->folds++) {
        trial->response.noise_sd +=
            (job.noise_sds[trial->folds] - trial->response.noise_sd) / (double)(trial->folds + 1);
        trial->at_limit |= job.at_limit[trial->folds];
    }
    return FITD_OK;
}
