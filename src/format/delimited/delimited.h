/* Delimited text, as spreadsheets, pandas, R and people write it, to a table. */
#ifndef FORMAT_DELIMITED_DELIMITED_H
#define FORMAT_DELIMITED_DELIMITED_H

#include "table/table.h"

typedef enum delimited_header { DELIMITED_HEADER_AUTO, DELIMITED_HEADER_YES, DELIMITED_HEADER_NO } delimited_header;

/* All zero leaves everything to be worked out from the text. */
typedef struct delimited_options {
    char delimiter;    /* one of DELIMITED_DELIMITERS; a space stands for runs of spaces and tabs */
    char decimal_mark; /* '.' or ',' */
    delimited_header header;
} delimited_options;

/* In order of preference. */
#define DELIMITED_DELIMITERS "\t;,| "

fitd_status delimited_read(fitd_run *run, span text, const delimited_options *options, table *result);

/* Splits a comma-separated list from a query or a form, trimming each item. An item in double quotes may hold commas,
 * and a line end separates as a comma does. Empty text is the empty list. */
fitd_status delimited_split_list(fitd_run *run, span text, const char *field, span **items, size_t *count);

/* Such a list as a table of one column. */
fitd_status delimited_read_list(fitd_run *run, span text, const char *field, table *result);

#endif
