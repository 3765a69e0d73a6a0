/* Predictions from scores.
 *
 * A prediction is a mixture of the machine's, with weight 1 − pull, and the baseline: the target's own mean and
 * variance, or the classes' shares. A regression's is then taken as the normal with the same two moments. */
#include "rvm/model/response.h"

#include <math.h>

#include "rvm/likelihood/likelihood.h"
#include "simd/radial.h"

static const double NOISE_BEND = 0.1; /* b below. It is part of what a stored model means */

enum { CELLS = 1024 }; /* of probabilities that are held at once */

/* For a logged target, that of the log-normal with its mean and sd. */
static rvm_normal baseline(const fitd_rvm_response *response)
{
    if (!response->log_target)
        return (rvm_normal){response->target_mean, response->target_sd * response->target_sd};
    double variance = log1p(pow(response->target_sd / response->target_mean, 2));
    return (rvm_normal){log(response->target_mean) - variance / 2, variance};
}

/* The factor is 1 + slope × z, bent where it nears 0 so that it stays positive: it is in proportion to u + √(u² + b²),
 * where u = 1 + slope × z. */
double response_noise(const fitd_rvm_response *response, double score, double *derivative)
{
    rvm_normal all = baseline(response);
    double z = all.variance > 0 ? (score - all.mean) / sqrt(all.variance) : 0, u = 1 + response->noise_slope * z;
    if (derivative)
        *derivative = z / hypot(u, NOISE_BEND);
    return response->noise_sd * exp(asinh(u / NOISE_BEND) - asinh(1 / NOISE_BEND));
}

rvm_normal response_normal(const fitd_rvm_response *response, double score, double variance, double pull)
{
    double noise = response->noise_slope == 0 ? response->noise_sd : response_noise(response, score, NULL);
    noise *= noise;
    if (pull == 0)
        return (rvm_normal){score, noise + variance};
    rvm_normal far = baseline(response);
    double gap = far.mean - score;
    return (rvm_normal){(1 - pull) * score + pull * far.mean,
                        (1 - pull) * (noise + variance + pull * gap * gap) + pull * fmax(far.variance, noise)};
}

double response_mean(const fitd_rvm_response *response, rvm_normal normal)
{
    return response->log_target ? exp(normal.mean + normal.variance / 2) : normal.mean;
}

double response_sd(const fitd_rvm_response *response, rvm_normal normal)
{
    return response->log_target ? response_mean(response, normal) * sqrt(expm1(normal.variance))
                                : sqrt(normal.variance);
}

double response_quantile(const fitd_rvm_response *response, rvm_normal normal, double z)
{
    double quantile = normal.mean + z * sqrt(normal.variance);
    return response->log_target ? exp(quantile) : quantile;
}

void response_probabilities(const fitd_rvm_response *response, size_t classes, const double *scores,
                            const double *pulls, size_t count, double *probabilities)
{
    size_t outputs = fitd_rvm_outputs(classes), step = CELLS / classes;
    const double *shares = response->class_shares;
    double tempered[CELLS], own[CELLS + RADIAL_PANEL];
    for (size_t first = 0; first < count; first += step) {
        size_t rows = count - first < step ? count - first : step;
        for (size_t cell = 0; cell < rows * outputs; cell++)
            tempered[cell] = scores[first * outputs + cell] / (shares ? response->temperature : 1);
        softmax_probabilities(classes, tempered, rows, own, NULL);
        for (size_t i = 0; i < rows; i++) {
            double kept = (1 - response->smoothing) * (pulls ? 1 - pulls[first + i] : 1);
            for (size_t k = 0; k < classes; k++)
                probabilities[(first + i) * classes + k] =
                    shares ? kept * own[i * classes + k] + (1 - kept) * shares[k] : own[i * classes + k];
        }
    }
}

size_t response_class(size_t classes, const double *probabilities)
{
    size_t best = 0;
    for (size_t k = 1; k < classes; k++)
        best = probabilities[k] > probabilities[best] ? k : best;
    return best;
}
