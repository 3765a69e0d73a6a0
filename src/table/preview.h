/* A table as it is shown to a client: each column as numbers or as text, and how many of its cells are missing. */
#ifndef TABLE_PREVIEW_H
#define TABLE_PREVIEW_H

#include "table/table.h"

typedef struct table_preview {
    const table *table;
    table_selection text_columns;
    size_t *places;         /* for each column, its place among the text columns, or FITD_NONE */
    table_text *texts;      /* the text columns' cells */
    size_t *missing_counts; /* for each column */
} table_preview;

/* `numeric` marks the columns that are known to hold only usable numbers. */
fitd_status table_preview_open(fitd_run *run, const table *source, const bool *numeric, table_preview *self);

/* A cell's text. Its bytes are NULL if the cell is to be shown as a number, or is missing. */
table_text table_preview_text(const table_preview *self, size_t row, size_t column);

#endif
