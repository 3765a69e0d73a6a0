/* The likelihood of a classifier: the logistic function for two classes, and the softmax for more. */
#include "rvm/likelihood/likelihood.h"

#include <math.h>

#include "simd/radial.h"

enum { CELLS = 1024 }; /* of probabilities that are held at once */

/* No class is given a probability of 0, whose logarithm would spoil a user's score. */
static const double MOST_SHORTFALL = RADIAL_HORIZON - 1;

static double shortfall(double largest, double score)
{
    return largest - score < MOST_SHORTFALL ? largest - score : MOST_SHORTFALL;
}

/* Writes how far each class's score lies below the largest, and returns the largest. */
static double shortfalls(size_t classes, const double *scores, double *below)
{
    if (classes == 2) {
        double largest = scores[0] > 0 ? scores[0] : 0;
        below[0] = shortfall(largest, 0);
        below[1] = shortfall(largest, scores[0]);
        return largest;
    }
    double largest = scores[0];
    for (size_t k = 1; k < classes; k++)
        largest = scores[k] > largest ? scores[k] : largest;
    for (size_t k = 0; k < classes; k++)
        below[k] = shortfall(largest, scores[k]);
    return largest;
}

void softmax_probabilities(size_t classes, const double *scores, size_t count, double *probabilities, double *log_sums)
{
    size_t outputs = fitd_rvm_outputs(classes), padded = radial_padded(count * classes);
    for (size_t i = 0; i < count; i++) {
        double largest = shortfalls(classes, scores + i * outputs, probabilities + i * classes);
        if (log_sums)
            log_sums[i] = largest;
    }
    for (size_t cell = count * classes; cell < padded; cell++)
        probabilities[cell] = MOST_SHORTFALL;
    radial_chosen()->decay(probabilities, padded);
    for (size_t i = 0; i < count; i++) {
        double *line = probabilities + i * classes, sum = 0;
        for (size_t k = 0; k < classes; k++)
            sum += line[k];
        for (size_t k = 0; k < classes; k++)
            line[k] /= sum;
        if (log_sums)
            log_sums[i] += log(sum);
    }
}

static double class_residuals(const rvm_rows *rows, size_t begin, size_t count, const double *scores, double *residuals)
{
    double probabilities[CELLS + RADIAL_PANEL], log_sums[CELLS / 2], sum = 0;
    softmax_probabilities(rows->classes, scores, count, probabilities, log_sums);
    size_t classes = rows->classes, outputs = rows->outputs;
    const double *targets = rows->targets + begin * outputs;
    for (size_t i = 0; i < count; i++) {
        const double *predicted = probabilities + i * classes + (classes == 2); /* two classes score the second */
        double log_likelihood = -log_sums[i];
        for (size_t k = 0, cell = i * outputs; k < outputs; k++, cell++) {
            log_likelihood += targets[cell] * scores[cell];
            residuals[cell] = targets[cell] - predicted[k];
        }
        sum += rows->weights[begin + i] * log_likelihood;
    }
    return sum;
}

static double find_residuals(const rvm_rows *rows, size_t begin, size_t count, const double *scores, double *residuals)
{
    double sum = 0;
    for (size_t i = 0, step = CELLS / rows->classes; i < count; i += step)
        sum += class_residuals(rows, begin + i, count - i < step ? count - i : step, scores + i * rows->outputs,
                               residuals + i * rows->outputs);
    return sum;
}

static double curvature(double target, double residual)
{
    return (target - residual) * (1 - (target - residual));
}

const rvm_likelihood SOFTMAX_LIKELIHOOD = {find_residuals, curvature, .first_variance = 10, .first_draw = 64,
                                           .later_draw = 96};
