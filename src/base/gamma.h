/* The gamma function's logarithm and its derivative, for positive arguments. An M-step on a small table would spend a
 * tenth of its time in GSL's. */
#ifndef BASE_GAMMA_H
#define BASE_GAMMA_H

#include <math.h>
#include <stddef.h>

/* lgamma itself writes to a global. */
static inline double log_gamma(double x)
{
    return lgamma_r(x, &(int){0});
}

/* ψ(x). NaN unless x is positive. */
double digamma(double x);

/* Σ log Γ(x − i/2) over i from 0 to count − 1: the multivariate gamma function's logarithm, but for a constant. */
double log_gamma_sum(size_t count, double x);

/* Its derivative, Σ ψ(x − i/2). */
double digamma_sum(size_t count, double x);

#endif
