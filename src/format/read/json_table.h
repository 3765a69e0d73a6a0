/* JSON tables of every shape. They are checked as they are read. */
#ifndef FORMAT_READ_JSON_TABLE_H
#define FORMAT_READ_JSON_TABLE_H

#include "format/json/json.h"
#include "format/sniff/dialect.h"

/* Rows, one column, records or columns. `value` lies in `document`, and `outline` is its own if it is an array. */
fitd_status json_table_read(fitd_run *run, span document, span value, json_outline outline,
                            const dialect_options *options, table *result);

/* Rows, single values or records, one to a line. */
fitd_status json_table_read_lines(fitd_run *run, span document, const table_codes *codes, table *result);

/* The values of a checked array, which should make one column. */
fitd_status json_table_read_column(fitd_run *run, span array, const char *field, const table_codes *codes,
                                   table *result);

#endif
