/* A small, weighted sample that stands for a large table while starts are compared. */
#ifndef DATA_SUBSAMPLE_H
#define DATA_SUBSAMPLE_H

#include "data/summary.h"

typedef struct subsample_plan {
    size_t size;
    uint64_t seed;
    size_t classes;                /* of the rows' labels */
    size_t columns;                /* the first so many are quantities, by which a row can be far */
    const column_summary *summary; /* for each of those */
} subsample_plan;

/* Draws about `size` rows, and up to a quarter as many again from those that lie far from most others. */
fitd_status subsample_draw(fitd_run *run, const tiles *rows, const subsample_plan *plan, tiles *sample);

#endif
