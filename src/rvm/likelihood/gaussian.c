/* The likelihood of a regression. */
#include "rvm/likelihood/likelihood.h"

static double find_residuals(const rvm_rows *rows, size_t begin, size_t count, const double *scores, double *residuals)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        residuals[i] = rows->targets[begin + i] - scores[i];
        sum -= (rows->weights[begin + i] * residuals[i] * residuals[i] + rows->scatter[begin + i]) / 2;
    }
    return sum;
}

const rvm_likelihood GAUSSIAN_LIKELIHOOD = {find_residuals, .first_variance = 1000, .first_draw = 256,
                                            .later_draw = 256};
