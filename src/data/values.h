/* What a column's values say of how it was recorded: its resolution, its point masses and its scale. */
#ifndef DATA_VALUES_H
#define DATA_VALUES_H

#include "data/tally.h"

enum {
    MAX_POINT_MASSES = 8,
    MANY_VALUES = 32, /* a column with no more is a count or a score, and not an amount */
};

typedef struct value_facts {
    size_t distinct; /* exact up to FEW_VALUES */
    bool has_ties;   /* some value is held by more than one row */

    double commonest_share; /* of the rows, that hold one value */
    double step;            /* the usual width of the interval that a value stands for; 0 if the column is constant */
    double extent;          /* the length that the values occupy, without the gaps between groups */

    /* NULL, unless most rows hold repeated values: then those values, and after them the width of each one's interval.
     * If there are at most FEW_VALUES distinct values, all are here. */
    double *lattice;
    size_t lattice_count;
    bool is_uneven;        /* the widths differ too much for `step` to stand for all */
    double mean_log_width; /* over the rows */

    size_t point_mass_count; /* values that far more rows hold than hold their neighbours */

    double point_masses[MAX_POINT_MASSES];
    double point_mass_share; /* of the rows */

    bool wants_log; /* it is never negative, spans an order of magnitude, and is far nearer a Gaussian as a logarithm */
} value_facts;

/* The lattice belongs to `run`. */
fitd_status values_study(fitd_run *run, const value_tally *tally, value_facts *self);

/* The width of the interval that a value of an uneven column stands for. */
double values_width(const value_facts *self, double value);

#endif
