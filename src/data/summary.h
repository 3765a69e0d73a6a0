/* What a fit needs to know of a table before it starts. Rows without weight count for nothing. */
#ifndef DATA_SUMMARY_H
#define DATA_SUMMARY_H

#include "data/tiles.h"

typedef struct column_summary {
    double low, high, mean, variance;
    double weight;     /* of the rows in which it is known */
    double step;       /* the resolution at which its values were recorded */
    double on_lattice; /* a value from which the usual ones lie whole steps away, or NaN if there is none */
    double extent;     /* the length that its values occupy, without the gaps between groups */
} column_summary;

/* Fills in one entry for each column. Fails if a column has no value, or values that cannot be computed with. */
fitd_status summarise_columns(fitd_run *run, const weighted_table *table, column_summary *summary, bool *has_missing);

static inline bool column_is_constant(const column_summary *summary)
{
    return summary->step == 0;
}

#endif
