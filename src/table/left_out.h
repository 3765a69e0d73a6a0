/* The columns that a fit leaves out, for a report on its groups. */
#ifndef TABLE_LEFT_OUT_H
#define TABLE_LEFT_OUT_H

#include "table/table.h"

/* Takes every column of numbers, booleans or repeated text that is neither an input nor claimed, and whose name no
 * earlier one has. A cell that is not a number, among numbers, counts as missing. Call it before table_take_matrix.
 * What is returned belongs to the run. */
fitd_status table_take_left_out(fitd_run *run, const table *self, const table_selection *inputs, const size_t *claimed,
                                size_t claimed_count, table_selection *chosen, fitd_table *matrix);

#endif
