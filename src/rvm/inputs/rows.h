/* The training rows as the solvers see them: equal rows merged, in a random order, with the target in standard
 * units. */
#ifndef RVM_INPUTS_ROWS_H
#define RVM_INPUTS_ROWS_H

#include "base/run.h"
#include "fitd/rvm.h"

enum { RVM_FOLDS = 5 };

/* Lowering `count` takes a random sample, except that the first few hundred rows have equal shares of the classes, so
 * that a rare one is never left out. */
typedef struct rvm_rows {
    size_t count, columns;
    size_t classes, outputs; /* as in a model */
    double *inputs;          /* count × columns */
    double *weights;         /* each positive: the sum over the equal rows */
    double *targets; /* count × outputs: the mean over the equal rows of the target, or of each class's indicator */
    double *scatter; /* regression: the equal rows' weighted sum of squares about that mean */
    size_t *source;  /* the first of the equal rows in the user's table */
    uint8_t *fold;   /* below RVM_FOLDS; each class is spread evenly over them */

    /* Regression: the user's target is scale × (offset + ours). The evidence is still that of the uncentred target. */
    double scale, offset;
    double target_sd;

    double *means, *sds; /* each column's mean and standard deviation, which is 0 for a constant column */
} rvm_rows;

/* The data and options have been checked. */
fitd_status rows_gather(fitd_run *run, const fitd_table *data, const fitd_rvm_options *options, rvm_rows *rows);

/* Copies the rows of all folds but one. */
fitd_status rows_without_fold(fitd_run *run, const rvm_rows *rows, size_t fold, rvm_rows *part);

double rows_total_weight(const rvm_rows *rows);

static inline const double *rows_input(const rvm_rows *rows, size_t row)
{
    return rows->inputs + row * rows->columns;
}

static inline fitd_table rows_matrix(const rvm_rows *rows)
{
    return (fitd_table){rows->count, rows->columns, rows->inputs, NULL};
}

static inline rvm_rows rows_sample(const rvm_rows *rows, size_t most)
{
    rvm_rows sample = *rows;
    sample.count = rows->count < most ? rows->count : most;
    return sample;
}

#endif
