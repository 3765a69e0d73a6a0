/* Columns that say nothing about the groups: constant ones, and ones that follow from others. They are set aside
 * during a fit, and then put back into the model in a way that leaves the responsibilities as they were. */
#ifndef GMM_PROBLEM_ASIDE_H
#define GMM_PROBLEM_ASIDE_H

#include "gmm/core/model.h"
#include "gmm/problem/columns.h"

/* The column is level + Σ slopes (x − origins) over the kept columns, plus noise that all components share. */
typedef struct aside_column {
    size_t column;
    double level, variance;
    double *slopes; /* one for each column of the table; NULL for a constant column */
} aside_column;

typedef struct aside {
    size_t columns;            /* of the table */
    const column_facts *facts; /* for each of them */
    size_t kept_count, *kept;
    size_t count;
    aside_column *items;
    double regularization;
    double log_likelihood; /* what the columns set aside add */
} aside;

/* Sets the constant columns aside, with a warning. If all are constant, the first is kept. */
fitd_status aside_constants(fitd_run *run, const column_facts *facts, size_t columns, double regularization,
                            aside *self);

/* The variance given to a constant column. */
double aside_constant_variance(const column_facts *facts);

/* Finds the kept columns that follow from earlier ones, given their single Gaussian `overall` over the complete rows.
 * Warns of them, and with `remove` sets aside those that it can. If they follow only because `rows` distinct rows are
 * too few to show otherwise, none is. */
fitd_status aside_collinear(fitd_run *run, const gmm_table *table, const fitd_gmm *overall, size_t rows, bool remove,
                            aside *self);

/* A model of all columns from one of the kept columns. Its component k is component order[k] of `reduced`. */
fitd_status aside_restore(fitd_run *run, const aside *self, const fitd_gmm *reduced, const size_t *order,
                          fitd_gmm *whole);

#endif
