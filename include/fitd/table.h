/* A table of typed columns, as the library takes it. */
#ifndef FITD_TABLE_H
#define FITD_TABLE_H

#include <stddef.h>

/* The largest magnitude of a cell. Its square, summed over any table, is still a finite double. */
#define FITD_MAX_MAGNITUDE 1e140

/* Row after row, without gaps. NaN is a missing cell. The table does not own its arrays. */
typedef struct fitd_table {
    size_t rows, columns;
    double *values;
    /* For each column: 0 if its cells are quantities, or else its number of levels, of which a cell holds one, counted
     * from 0. NULL if all columns are quantities. */
    const size_t *levels;
} fitd_table;

/* The scale on which a column of quantities is modelled. */
typedef enum fitd_transform { FITD_TRANSFORM_AUTO, FITD_TRANSFORM_NONE, FITD_TRANSFORM_LOG } fitd_transform;

static inline double *fitd_row(const fitd_table *table, size_t row)
{
    return table->values + row * table->columns;
}

static inline size_t fitd_levels(const fitd_table *table, size_t column)
{
    return table->levels ? table->levels[column] : 0;
}

#endif
