/* Turning rows into features, as a fitd_rvm_encoding describes. */
#ifndef RVM_INPUTS_ENCODING_H
#define RVM_INPUTS_ENCODING_H

#include <math.h>

#include "base/run.h"
#include "fitd/rvm.h"

static inline double encode_quantity(double value, double log_floor)
{
    if (log_floor == 0)
        return value;
    return value >= log_floor ? log(value) - log(log_floor) : fmax(value / log_floor - 1, -FITD_MAX_MAGNITUDE);
}

/* The number of a column's flag, or FITD_NONE. */
static inline size_t encode_flag_of(const fitd_rvm_encoding *encoding, size_t column)
{
    for (size_t flag = 0; flag < encoding->flag_count; flag++)
        if (encoding->flagged[flag] == column)
            return flag;
    return FITD_NONE;
}

/* Fills in the missing cells of `count` rows. */
void encode_fill(const fitd_rvm_encoding *encoding, size_t columns, size_t count, double *rows);

/* Writes columns + flag_count features. */
void encode_row(const fitd_rvm_encoding *encoding, size_t columns, const double *row, double *features);

/* Makes a table of the features of `count` rows: those that `rows` names, or the first ones if it is NULL. */
fitd_status encode_table(fitd_run *run, const fitd_rvm_encoding *encoding, const fitd_table *table, const size_t *rows,
                         size_t count, fitd_table *features);

#endif
