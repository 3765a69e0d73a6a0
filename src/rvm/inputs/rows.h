/* The training rows as the solvers see them: equal rows merged, shuffled and encoded, and the target standardised. */
#ifndef RVM_INPUTS_ROWS_H
#define RVM_INPUTS_ROWS_H

#include "base/run.h"
#include "fitd/rvm.h"

/* Lowering `count` takes a random sample, except that the first few hundred rows have equal shares of the classes, so
 * that a rare one is never left out. */
typedef struct rvm_rows {
    size_t count, columns;   /* the columns are features */
    size_t classes, outputs; /* as in a model */
    double *inputs;          /* count × columns */
    const size_t *levels;    /* as in a table */
    double *weights;         /* each positive: the sum over the equal rows */
    double *targets; /* count × outputs: the mean over the equal rows of the target, or of each class's indicator */
    double *scatter; /* regression: the equal rows' weighted sum of squares about that mean */
    size_t *source;  /* the first of the equal rows in the user's table */

    /* Regression: the user's target is scale × (offset + ours). The evidence is still that of the uncentred target. */
    double scale, offset;

    double *means, *sds; /* each column's mean and standard deviation, which is 0 for a constant column */
} rvm_rows;

/* The data and options have been checked. */
fitd_status rows_gather(fitd_run *run, const fitd_table *data, const fitd_rvm_options *options,
                        const fitd_rvm_encoding *encoding, rvm_rows *rows);

/* The weighted mean and standard deviation of each column. `weights` may be NULL. */
fitd_status rows_describe(fitd_run *run, const fitd_table *table, const double *weights, double *means, double *sds);

/* The unit in which the solver measures a target. */
double rows_target_scale(double mean, double sd);

double rows_total_weight(const rvm_rows *rows);

static inline const double *rows_input(const rvm_rows *rows, size_t row)
{
    return rows->inputs + row * rows->columns;
}

static inline fitd_table rows_matrix(const rvm_rows *rows)
{
    return (fitd_table){rows->count, rows->columns, rows->inputs, rows->levels};
}

static inline rvm_rows rows_sample(const rvm_rows *rows, size_t most)
{
    rvm_rows sample = *rows;
    sample.count = rows->count < most ? rows->count : most;
    return sample;
}

#endif
