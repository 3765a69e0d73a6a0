/* Making a model's error bars or probabilities agree with held-out rows. */
#ifndef RVM_SELECT_CALIBRATION_H
#define RVM_SELECT_CALIBRATION_H

#include "rvm/model/response.h"
#include "rvm/select/cross_validation.h"

/* Sets `*response` to the trial's, with the noise_sd, or the temperature and smoothing, that suit the rows outside the
 * part `excluded`. */
fitd_status calibrate(fitd_run *run, const cross_validation *cv, const rvm_trial *trial, size_t excluded,
                      fitd_rvm_response *response);

/* Sets a trial's losses. */
fitd_status calibration_find_losses(fitd_run *run, const cross_validation *cv, rvm_trial *trial);

/* A held-out row's prediction. */
rvm_normal trial_normal(const rvm_trial *trial, const fitd_rvm_response *response, size_t row);
void trial_probabilities(const rvm_trial *trial, const fitd_rvm_response *response, size_t classes, size_t row,
                         double *probabilities);

#endif
