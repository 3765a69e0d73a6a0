/* Fitting without each fold in turn, and predicting that fold. */
#ifndef RVM_SELECT_CROSS_VALIDATION_H
#define RVM_SELECT_CROSS_VALIDATION_H

#include "rvm/model/predictor.h"
#include "rvm/model/train.h"
#include "rvm/select/observations.h"
#include "rvm/tuning.h"

typedef struct cross_validation {
    rvm_observations sample;
    fitd_rvm_options options; /* the request's, for the sample */
    size_t folds;             /* that are held out: fewer where they have rows enough */
    rvm_observations held;    /* theirs, fold after fold */
    size_t starts[RVM_FOLDS + 1];
} cross_validation;

/* A way to make a machine, but for one factor on its γ. */
typedef struct rvm_recipe {
    rvm_settings settings;
    double margin; /* the standard errors by which it must lead an earlier recipe */
    /* NULL, or for each fold the γ of its own. The first trial that needs one learns it, without that fold. */
    struct fold_widths {
        bool learnt;
        double *gamma;
    } *fold_widths;
} rvm_recipe;

/* A recipe's predictions of the held-out rows. Its arrays are in their order. */
typedef struct rvm_trial {
    const rvm_recipe *recipe;
    int octave;                 /* γ is the recipe's times 2 to this power */
    size_t folds;               /* that have been predicted */
    rvm_scores scores;          /* their novelty is 0 if the kernel takes no notice of it */
    double *losses;             /* the squared error on the scores' scale, or the calibrated log-loss */
    double *errors;             /* regression: the squared error of the predicted target */
    double *log_losses;         /* regression: minus the log of the target's predicted density */
    fitd_rvm_response response; /* the sample's baseline, and the mean of the fits' own noise_sd */
    bool at_limit;              /* a fit reached its limit of vectors or of iterations */
} rvm_trial;

/* The arrays belong to `run`. */
fitd_status cv_open(fitd_run *run, const rvm_observations *sample, const fitd_rvm_options *options,
                    cross_validation *self);

/* The sample's options, with no weight on one fold. */
fitd_status cv_training_options(fitd_run *run, const cross_validation *self, size_t fold, fitd_rvm_options *options);

/* Goes on with a trial, which begins with only its recipe and octave, until `folds` have been predicted. Its losses are
 * left unset. */
fitd_status cv_predict(fitd_run *run, const cross_validation *self, size_t folds, rvm_trial *trial);

/* The held-out rows are also cut into RVM_FOLDS parts, so that a choice can be made without those that will judge it.
 * This is a row's weight, or 0 if it is in the part `excluded`, which may be FITD_NONE. */
static inline double cv_weight(const cross_validation *self, size_t row, size_t excluded)
{
    return row % RVM_FOLDS == excluded ? 0 : self->held.weights[row];
}

/* A row's weight in the variance of a weighted sum: a count adds as so many rows, and any other weight as its
 * square. */
static inline double cv_variance_weight(const cross_validation *self, double weight)
{
    return self->held.independent ? weight : weight * weight;
}

/* A held-out row's target, on the scale of a trial's scores. */
static inline double cv_target(const cross_validation *self, const rvm_trial *trial, size_t row)
{
    return trial->response.log_target ? log(self->held.target[row]) : self->held.target[row];
}

#endif
