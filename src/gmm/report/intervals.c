/* Standard errors and percentile intervals from replicates (Efron and Tibshirani 1993). */
#include <math.h>
#include <stdlib.h>

#include "base/run.h"
#include "fitd/gmm.h"

static const double TAIL = 0.025;
enum { VALUES_PER_TASK = 1 << 13 };

typedef struct summarising {
    const fitd_table *replicates;
    double *errors, *intervals;
    fitd_blocks blocks;
} summarising;

static int compare_values(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The i-th of n values has i / (n + 1) of their distribution below it, on average. */
static double quantile(const double *sorted, size_t count, double share)
{
    double place = fmin(fmax(share * (double)(count + 1) - 1, 0), (double)count - 1);
    size_t below = (size_t)place;
    return below + 1 < count ? sorted[below] + (place - (double)below) * (sorted[below + 1] - sorted[below])
                             : sorted[below];
}

static fitd_status summarise_block(fitd_run *scope, void *context, size_t block, void *scratch)
{
    (void)scope;
    const summarising *self = context;
    size_t count = self->replicates->rows;
    double *values = scratch;
    for (size_t j = fitd_block_begin(self->blocks, block); j < fitd_block_end(self->blocks, block); j++) {
        double mean = 0, deviation = 0;
        for (size_t i = 0; i < count; i++) {
            values[i] = fitd_row(self->replicates, i)[j];
            mean += (values[i] - mean) / (double)(i + 1);
        }
        for (size_t i = 0; i < count; i++)
            deviation = hypot(deviation, values[i] - mean); /* the square of a variance may overflow */
        bool is_known = count > 1 && isfinite(mean);
        if (is_known)
            qsort(values, count, sizeof *values, compare_values);
        self->errors[j] = is_known ? deviation / sqrt((double)count - 1) : NAN;
        self->intervals[2 * j] = is_known ? quantile(values, count, TAIL) : NAN;
        self->intervals[2 * j + 1] = is_known ? quantile(values, count, 1 - TAIL) : NAN;
    }
    return FITD_OK;
}

fitd_status fitd_summarise_replicates(fitd_run *run, const fitd_table *replicates, double **errors, double **intervals)
{
    size_t columns = replicates->columns;
    summarising self = {replicates, *errors = fitd_alloc(run, columns, sizeof(double)),
                        *intervals = fitd_alloc(run, columns, 2 * sizeof(double)),
                        fitd_cut(columns, VALUES_PER_TASK / (replicates->rows + 1) + 1, columns)};
    return fitd_failed(run)
               ? fitd_status_of(run)
               : fitd_parallel(run, self.blocks.count, replicates->rows * sizeof(double), summarise_block, &self);
}
