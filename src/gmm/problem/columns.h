/* What a fit needs to know of a table before it starts. Rows without weight count for nothing. */
#ifndef GMM_PROBLEM_COLUMNS_H
#define GMM_PROBLEM_COLUMNS_H

#include "gmm/core/rows.h"

typedef struct column_facts {
    double low, high, mean, variance;
    double weight;     /* of the rows in which it is known */
    double step;       /* the resolution at which its values were recorded */
    double on_lattice; /* a value from which the usual ones lie whole steps away, or NaN if there is none */
    double extent;     /* the length that its values occupy, without the gaps between groups */
} column_facts;

/* Fills in one entry for each column. Fails if a column has no value, or values that cannot be computed with. */
fitd_status columns_describe(fitd_run *run, const gmm_table *table, column_facts *facts, bool *has_holes);

/* Counts distinct rows that have a known cell, and stops at `enough`. */
fitd_status columns_count_distinct(fitd_run *run, const gmm_rows *rows, size_t enough, size_t *distinct);

static inline bool column_is_constant(const column_facts *facts)
{
    return facts->step == 0;
}

#endif
