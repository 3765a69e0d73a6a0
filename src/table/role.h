/* What a column is for, where the request does not say: a measurement, or something that only comes along. */
#ifndef TABLE_ROLE_H
#define TABLE_ROLE_H

#include "table/table.h"

typedef enum table_role {
    TABLE_ROLE_INPUT,
    TABLE_ROLE_EMPTY,     /* every cell is missing */
    TABLE_ROLE_TEXT,      /* it has no number */
    TABLE_ROLE_ROW_NAMES, /* the first column, without a name */
    TABLE_ROLE_ID,        /* distinct whole numbers under a name such as id */
} table_role;

/* If memory runs out, the run has failed and the result means nothing. */
table_role table_role_of(fitd_run *run, const table *self, size_t column);

#endif
