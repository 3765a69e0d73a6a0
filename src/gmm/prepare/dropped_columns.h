/* Columns that say nothing about the groups: constant ones, and ones that follow from others. They are set aside
 * during a fit, and then put back into the model in a way that leaves the responsibilities as they were. */
#ifndef GMM_PREPARE_DROPPED_COLUMNS_H
#define GMM_PREPARE_DROPPED_COLUMNS_H

#include "data/summary.h"
#include "gmm/prepare/representation.h"

/* The column is level + Σ slopes (x − origins) over the kept columns, plus noise that all components share. */
typedef struct dropped_column {
    size_t column;
    double level, variance;
    double *slopes; /* one for each column of the table; NULL for a constant column */
} dropped_column;

typedef struct dropped {
    size_t columns;                /* the continuous ones */
    const column_summary *summary; /* for each of them */

    const size_t *table_columns; /* by which warnings name them */
    size_t kept_count, *kept;
    size_t count;
    dropped_column *items;
    double regularization;
    double log_likelihood; /* what the columns set aside add */
} dropped;

/* Sets the constant columns aside, with a warning. If there is no other column, the first is kept. */
fitd_status dropped_find_constants(fitd_run *run, const representation *table, double regularization, dropped *self);

void dropped_warn_of_constant(fitd_run *run, size_t column);

/* The variance given to a constant column. */
double dropped_constant_variance(const column_summary *summary);

/* Finds the kept columns that follow from earlier ones, given their single Gaussian `overall` over the complete rows.
 * Warns of them, and with `remove` sets aside those that it can. If they follow only because `rows` distinct rows are
 * too few to show otherwise, none is. */
fitd_status dropped_find_collinear(fitd_run *run, const row_source *source, const fitd_gmm *overall, size_t rows,
                                   bool remove, dropped *self);

/* A model of all columns from one of the kept columns. Its component k is component order[k] of `reduced`. */
fitd_status dropped_restore(fitd_run *run, const dropped *self, const fitd_gmm *reduced, fitd_gmm_structure structure,
                            const size_t *order, fitd_gmm *whole);

#endif
