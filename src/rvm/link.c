/* Class probabilities, residuals and log-likelihoods from scores. */
#include "rvm/link.h"

#include <math.h>

#include "simd/radial.h"

enum { CELLS = 1024 }; /* of probabilities that are held at once */

/* Writes how far each class's score lies below the largest, and returns the largest. */
static double shortfalls(size_t classes, const double *scores, double *below)
{
    if (classes == 2) {
        double largest = scores[0] > 0 ? scores[0] : 0;
        below[0] = largest;
        below[1] = largest - scores[0];
        return largest;
    }
    double largest = scores[0];
    for (size_t k = 1; k < classes; k++)
        largest = scores[k] > largest ? scores[k] : largest;
    for (size_t k = 0; k < classes; k++)
        below[k] = largest - scores[k];
    return largest;
}

void link_probabilities(size_t classes, const double *scores, size_t count, double *probabilities, double *log_sums)
{
    size_t outputs = fitd_rvm_outputs(classes), padded = radial_padded(count * classes);
    for (size_t i = 0; i < count; i++) {
        double largest = shortfalls(classes, scores + i * outputs, probabilities + i * classes);
        if (log_sums)
            log_sums[i] = largest;
    }
    /* No class is given a probability of 0, whose logarithm would spoil a user's score. */
    for (size_t cell = 0; cell < padded; cell++)
        if (cell >= count * classes || !(probabilities[cell] < RADIAL_HORIZON - 1))
            probabilities[cell] = RADIAL_HORIZON - 1;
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
    link_probabilities(rows->classes, scores, count, probabilities, log_sums);
    for (size_t i = 0; i < count; i++) {
        double log_likelihood = -log_sums[i];
        for (size_t k = 0, cell = i * rows->outputs; k < rows->outputs; k++, cell++) {
            double target = rows->targets[begin * rows->outputs + cell];
            log_likelihood += target * scores[cell];
            residuals[cell] = target - link_output(rows->classes, probabilities, i, k);
        }
        sum += rows->weights[begin + i] * log_likelihood;
    }
    return sum;
}

double link_residuals(const rvm_rows *rows, size_t begin, size_t count, const double *scores, double *residuals)
{
    double sum = 0;
    if (rows->classes == 0) {
        for (size_t i = 0; i < count; i++) {
            residuals[i] = rows->targets[begin + i] - scores[i];
            sum -= (rows->weights[begin + i] * residuals[i] * residuals[i] + rows->scatter[begin + i]) / 2;
        }
        return sum;
    }
    for (size_t i = 0, step = CELLS / rows->classes; i < count; i += step)
        sum += class_residuals(rows, begin + i, count - i < step ? count - i : step, scores + i * rows->outputs,
                               residuals + i * rows->outputs);
    return sum;
}
