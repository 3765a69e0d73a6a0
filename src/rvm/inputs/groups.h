/* Which rows of a table are equal. */
#ifndef RVM_INPUTS_GROUPS_H
#define RVM_INPUTS_GROUPS_H

#include "base/run.h"
#include "fitd/rvm.h"

typedef struct row_groups {
    size_t count;
    size_t *of_row; /* FITD_NONE for a row without weight */
    size_t *first;  /* each group's first row */
} row_groups;

/* Two missing cells are equal. `weights` may be NULL. */
fitd_status groups_find(fitd_run *run, const fitd_table *table, const double *weights, row_groups *groups);

/* Numbers the groups anew, so that the first so many are a random sample. But the first few hundred have equal shares
 * of the options' classes, so that no sample leaves a rare one out. */
fitd_status groups_shuffle(fitd_run *run, size_t rows, const fitd_rvm_options *options, row_groups *groups);

/* fitd_check, for a loop over rows of so many columns. */
static inline fitd_status check_sometimes(fitd_run *run, size_t row, size_t columns)
{
    enum { CELLS_BETWEEN_CHECKS = 1 << 18 };
    return row % (CELLS_BETWEEN_CHECKS / (columns + 8)) == 0 ? fitd_check(run) : FITD_OK;
}

static inline double weight_of(const double *weights, size_t row)
{
    return weights ? weights[row] : 1;
}

#endif
