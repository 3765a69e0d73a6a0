/* Checking rows' weights and labels. */
#include "data/checks.h"

#include <math.h>

fitd_status check_row_weights(fitd_run *run, const double *weights, size_t rows, const char *field, double *total)
{
    *total = weights ? 0 : (double)rows;
    for (size_t row = 0; weights && row < rows; row++) {
        if (!(weights[row] >= 0 && isfinite(weights[row]))) {
            fitd_fail(run, FITD_UNUSABLE, field, "a row's weight must be a number that is not negative");
            return fitd_locate(run, row, FITD_NONE, FITD_NONE);
        }
        *total += weights[row];
    }
    return FITD_OK;
}

fitd_status check_row_labels(fitd_run *run, const int32_t *labels, size_t rows, size_t classes, const char *field)
{
    for (size_t row = 0; labels && row < rows; row++) {
        if (labels[row] < -1 || (labels[row] >= 0 && (size_t)labels[row] >= classes)) {
            fitd_fail(run, FITD_UNUSABLE, field, "a row's label is %d, and there are %zu classes", labels[row],
                      classes);
            return fitd_locate(run, row, FITD_NONE, FITD_NONE);
        }
    }
    return FITD_OK;
}
