/* One machine from rows and settings: solved, and written as a model in the user's units. */
#ifndef RVM_MODEL_TRAIN_H
#define RVM_MODEL_TRAIN_H

#include "rvm/inputs/rows.h"
#include "rvm/inputs/scales.h"

/* What is settled before the evidence is maximised. */
typedef struct rvm_settings {
    fitd_rvm_kernel kernel;
    const rvm_scales *scales; /* NULL for the textbook's machine */
    const double *gamma;      /* for each feature */
    bool log_target;
    double noise_sd; /* 0: from the evidence */
    bool quick;      /* the model is only to be judged: the solver stops early, and reports no progress */
} rvm_settings;

/* The kernel with which a fit begins. */
static inline fitd_rvm_kernel first_kernel(const fitd_rvm_options *options)
{
    return options->kernel == FITD_KERNEL_AUTO ? FITD_RBF : options->kernel;
}

/* The rows that train needs for these settings. */
fitd_status train_gather(fitd_run *run, const fitd_table *data, const fitd_rvm_options *options,
                         const rvm_settings *settings, rvm_rows *rows);

/* The result's arrays belong to `run`, and its predictions are not calibrated. Warns if a limit cut the fit short. */
fitd_status train(fitd_run *run, const fitd_table *data, const fitd_rvm_options *options, const rvm_settings *settings,
                  const rvm_rows *rows, fitd_rvm_result *result);

/* Sets a response's target_mean and target_sd, or its class_shares, which then belong to `run`. */
fitd_status train_baseline(fitd_run *run, size_t rows, const fitd_rvm_options *options, fitd_rvm_response *response);

#endif
