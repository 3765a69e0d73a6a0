/* From a row's scores to its prediction. `pull` is how far that is drawn to the baseline, from 0 to 1. */
#ifndef RVM_MODEL_RESPONSE_H
#define RVM_MODEL_RESPONSE_H

#include "fitd/rvm.h"

/* On the scores' scale, which may be the target's logarithm. */
typedef struct rvm_normal {
    double mean, variance;
} rvm_normal;

/* The noise's sd at a score. `derivative` may be NULL, or gets that of its logarithm by noise_slope. */
double response_noise(const fitd_rvm_response *response, double score, double *derivative);

/* Adds the noise to the score's variance. */
rvm_normal response_normal(const fitd_rvm_response *response, double score, double variance, double pull);

/* In the target's own units. */
double response_mean(const fitd_rvm_response *response, rvm_normal normal);
double response_sd(const fitd_rvm_response *response, rvm_normal normal);
double response_quantile(const fitd_rvm_response *response, rvm_normal normal, double z);

/* Writes count × classes probabilities. `pulls` may be NULL. */
void response_probabilities(const fitd_rvm_response *response, size_t classes, const double *scores,
                            const double *pulls, size_t count, double *probabilities);

/* The first of the likeliest classes. */
size_t response_class(size_t classes, const double *probabilities);

#endif
