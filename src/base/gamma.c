/* Sums of gamma functions at steps of ½. The duplication formula (Abramowitz and Stegun 6.1.18) joins the terms in pairs,
 *
 *     log Γ(x) + log Γ(x − ½) = log Γ(2x − 1) + (2 − 2x) log 2 + ½ log π,
 *
 * and Γ(z + 2) = z (z + 1) Γ(z) leads from each pair to the next. So a sum of any length takes two evaluations. */
#include "base/gamma.h"

static const double SERIES_FROM = 10; /* where the first term left out of ψ's series is under 1e-15 */

/* Abramowitz and Stegun 6.3.5 and 6.3.18. */
double digamma(double x)
{
    if (!(x > 0))
        return NAN;
    double sum = 0;
    while (x < SERIES_FROM)
        sum -= 1 / x++;
    double y = 1 / (x * x);
    double series =
        y * (1. / 12 - y * (1. / 120 - y * (1. / 252 - y * (1. / 240 - y * (1. / 132 - y * (691. / 32760))))));
    return sum + log(x) - 0.5 / x - series;
}

/* The argument 2x − 1 of the lowest pair. An odd count leaves x itself without a partner. */
static double lowest_pair(size_t count, double x)
{
    return 2 * x - (double)count + 1;
}

double log_gamma_sum(size_t count, double x)
{
    double sum = count % 2 ? log_gamma(x) : 0, z = lowest_pair(count, x), pair = count > 1 ? log_gamma(z) : 0;
    for (size_t i = 0; i < count / 2; i++) {
        pair += i > 0 ? log((z - 2) * (z - 1)) : 0;
        sum += pair + (1 - z) * M_LN2 + log(M_PI) / 2;
        z += 2;
    }
    return sum;
}

double digamma_sum(size_t count, double x)
{
    double sum = count % 2 ? digamma(x) : 0, z = lowest_pair(count, x), pair = count > 1 ? digamma(z) : 0;
    for (size_t i = 0; i < count / 2; i++) {
        pair += i > 0 ? (2 * z - 3) / ((z - 2) * (z - 1)) : 0;
        sum += 2 * (pair - M_LN2);
        z += 2;
    }
    return sum;
}
