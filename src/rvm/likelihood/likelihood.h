/* How a row's target depends on its scores: Gaussian noise for regression, and a softmax for classes. */
#ifndef RVM_LIKELIHOOD_LIKELIHOOD_H
#define RVM_LIKELIHOOD_LIKELIHOOD_H

#include "rvm/inputs/rows.h"

typedef struct rvm_likelihood {
    /* For rows `begin` to `begin` + `count` − 1, writes each output's target less its prediction, and returns the
     * weighted log-likelihood; for regression, that of unit noise without its constant. `scores` and `residuals` begin
     * at row `begin`, and may be the same. */
    double (*residuals)(const rvm_rows *rows, size_t begin, size_t count, const double *scores, double *residuals);
    /* Minus the second derivative by one score, for Laplace's approximation. NULL if the posterior is exactly
     * Gaussian. */
    double (*curvature)(double target, double residual);
    double first_variance; /* of a weight. A broader prior would begin by fitting the noise */
    size_t first_draw;     /* how many functions a fit starts with */
    size_t later_draw;     /* the fewest that a pass brings in. Both are lower where every iteration reads the rows */
} rvm_likelihood;

extern const rvm_likelihood GAUSSIAN_LIKELIHOOD, SOFTMAX_LIKELIHOOD;

static inline const rvm_likelihood *likelihood_of(const rvm_rows *rows)
{
    return rows->classes ? &SOFTMAX_LIKELIHOOD : &GAUSSIAN_LIKELIHOOD;
}

/* Writes count × classes probabilities from count × outputs scores. `probabilities` has room for RADIAL_PANEL more. If
 * `log_sums` is not NULL it gets each row's log Σ exp(score), where the first of two classes scores 0. */
void softmax_probabilities(size_t classes, const double *scores, size_t count, double *probabilities, double *log_sums);

#endif
