/* Which of a table's columns a request means. What is returned belongs to the run. */
#ifndef TABLE_CHOOSE_H
#define TABLE_CHOOSE_H

#include "table/table.h"

/* What digits were sent as. They are a column's name if one matches, and otherwise an index from 0. This decides only
 * where they are also the index of a column that has no name to itself. */
typedef enum table_sent_as { TABLE_SENT_AS_TEXT, TABLE_SENT_AS_NUMBER, TABLE_SENT_AS_STRING } table_sent_as;

/* Columns as the client names them. */
typedef struct table_references {
    bool given;
    size_t count;
    const span *items;
    const table_sent_as *sent_as; /* for each item; NULL if all are plain text */
} table_references;

/* What a model can take besides columns of measurements. */
enum {
    TABLE_COUNTERS = 1,            /* a column that counts the rows */
    TABLE_BOOLEANS_AS_NUMBERS = 2, /* as 0 and 1 */
    TABLE_NAMED_TEXT = 4,          /* as levels, where an option names the column or the table has no numbers */
    TABLE_ALL_TEXT = 8,            /* text that repeats, and booleans, as levels */
    TABLE_ALLOW_ABSENT =
        16, /* a column that a model names and the table lacks is all missing; its index is FITD_NONE */
};

typedef struct table_choice {
    unsigned rules;                                 /* a set of the bits above */
    table_references columns, exclude, categorical; /* the options of those names */
    const size_t *claimed; /* columns that serve as target, weights or labels; FITD_NONE is skipped */
    size_t claimed_count;
} table_choice;

/* One column, for the option `field`. */
fitd_status table_find(fitd_run *run, const table *self, span reference, table_sent_as sent_as, const char *field,
                       size_t *column);

/* Several, each at most once. A lone "*" is all of them. */
fitd_status table_find_all(fitd_run *run, const table *self, table_references references, const char *field,
                           table_selection *found);

/* The inputs of a fit: `columns`, or else every column that the rules allow and that is not claimed; with
 * `categorical`, and less `exclude`. Warns `ignored_column` for those that it leaves out unasked. */
fitd_status table_choose(fitd_run *run, const table *self, const table_choice *choice, table_selection *chosen);

/* The inputs of a prediction, in the order of a model's `count` columns. `names` and `levels` may be NULL. */
fitd_status table_match(fitd_run *run, const table *self, const table_choice *choice, const char *const *names,
                        const table_classes *levels, size_t count, table_selection *chosen);

#endif
