/* The errors that the readers and the rest of this layer share. */
#ifndef TABLE_REFUSE_H
#define TABLE_REFUSE_H

#include "table/table.h"

/* Fails with the words: row 3 (line 5) of column "x": "abc" `complaint`. */
fitd_status table_refuse_cell(fitd_run *run, const table *self, size_t row, size_t column, const char *code,
                              const char *field, const char *complaint);

/* Fails on the first cell of these columns, row by row, whose kind is among the `refused`, and then on any doubt. */
fitd_status table_check_cells(fitd_run *run, const table *self, const size_t *columns, size_t count, unsigned refused,
                              const char *field);

/* For when another library cannot allocate. */
fitd_status table_refuse_memory(fitd_run *run);

#endif
