/* What a fit needs to know of a table before it starts. Rows without weight count for nothing. */
#ifndef DATA_SUMMARY_H
#define DATA_SUMMARY_H

#include "data/values.h"

typedef struct column_summary {
    double low, high, mean, variance;
    double weight;      /* of the rows in which it is known */
    value_facts values; /* all zero for a column with levels */
} column_summary;

/* Fills in one entry for each column. Fails if a column has no value, or values that cannot be computed with. */
fitd_status summarise_columns(fitd_run *run, const weighted_table *table, column_summary *summary, bool *has_missing);

/* Its first steps, for a table that lies in parts. They leave `values` zero, and a column with no value has no
 * weight. */
fitd_status summary_measure(fitd_run *run, const weighted_table *table, column_summary *summary, bool *has_missing);
void summary_merge(const column_summary *part, column_summary *total);
fitd_status summary_check(fitd_run *run, const column_summary *summary, size_t columns);

static inline bool column_is_constant(const column_summary *summary)
{
    return summary->values.step == 0;
}

#endif
