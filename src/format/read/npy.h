/* NumPy's .npy file of a vector or a matrix, to a table without names. */
#ifndef FORMAT_READ_NPY_H
#define FORMAT_READ_NPY_H

#include "table/table.h"

/* `field` is what errors call the table. `codes` may be NULL. */
fitd_status npy_read(fitd_run *run, span file, const char *field, const table_codes *codes, table *result);

#endif
