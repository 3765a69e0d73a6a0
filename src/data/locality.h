/* Ordering rows so that each tile holds neighbours. */
#ifndef DATA_LOCALITY_H
#define DATA_LOCALITY_H

#include "data/summary.h"

/* A copy of complete rows in which each run of `together` lies close, as measured in the first `columns`, standardised. */
fitd_status locality_sort(fitd_run *run, const tiles *rows, const column_summary *summary, size_t columns,
                          size_t together, tiles *sorted);

#endif
