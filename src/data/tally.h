/* The distinct values of a column, and how many rows hold each. A long column is sampled. */
#ifndef DATA_TALLY_H
#define DATA_TALLY_H

#include "base/hash_set.h"
#include "data/tiles.h"

/* A column with at most this many values is never sampled, so none of them is missed. A scale from 0 to 10 has as
 * many. */
enum { FEW_VALUES = 11 };

enum { TALLY_MOST_ROWS = 1 << 13 }; /* that are looked at in any other column */

typedef struct value_tally {
    size_t count;
    double *values; /* ascending */
    double *rows;   /* that were seen to hold each. A weight over 1 counts as that many rows */
    double *work;   /* as long, twice over, for whoever reads the tally */
    hash_set set;
} value_tally;

/* Space for tallying any column of a table with this many rows. */
fitd_status tally_make(fitd_run *run, size_t rows, value_tally *self);

/* The column's extremes are always among the values, though perhaps with no rows. */
fitd_status tally_column(fitd_run *run, const weighted_table *table, size_t column, double low, double high,
                         value_tally *self);

/* The steps of tally_column, for a table that lies in parts. Adding stops once the tally is full. */

/* The rows that it looks at first, in order. Returns their count. */
size_t tally_choose_rows(size_t rows, size_t *chosen);
void tally_begin(value_tally *self, double low, double high);
void tally_add(value_tally *self, const double *values, const double *rows, size_t count);
void tally_add_rows(fitd_run *run, const weighted_table *table, size_t column, value_tally *self);
void tally_sort(value_tally *self);

/* Whether the chosen rows have shown so few values that a rare one must not be missed. */
static inline bool tally_needs_all_rows(const value_tally *self, size_t rows)
{
    return rows > TALLY_MOST_ROWS && self->count <= FEW_VALUES;
}

#endif
