/* Delimited text, as spreadsheets, pandas, R and people write it, to a table. */
#ifndef FORMAT_READ_DELIMITED_H
#define FORMAT_READ_DELIMITED_H

#include "format/sniff/dialect.h"

fitd_status delimited_read(fitd_run *run, span text, bool byte_order_mark, const dialect_options *options,
                           table *result);

/* Splits a comma-separated list from a query or a form, trimming each item. An item in double quotes may hold commas,
 * and a line end separates as a comma does. Empty text is the empty list. */
fitd_status delimited_split_list(fitd_run *run, span text, const char *field, span **items, size_t *count);

/* Such a list as a table of one column. */
fitd_status delimited_read_list(fitd_run *run, span text, const char *field, const table_codes *codes, table *result);

#endif
