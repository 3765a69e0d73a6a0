/* Inputs whose values are levels, not quantities. An array of levels has an entry for each input, or is NULL if there
 * are none. What is returned belongs to the run. */
#ifndef TABLE_LEVELS_H
#define TABLE_LEVELS_H

#include "table/table.h"

typedef enum table_use {
    TABLE_AS_QUANTITY,
    TABLE_AS_TRUTH, /* a quantity in which true is 1 and false is 0 */
    TABLE_AS_LEVELS,
    TABLE_AS_LEVELS_IF_SHARED, /* text, which is left out with a warning unless most rows share a value with another */
} table_use;

/* Gives `inputs` their levels, by the use of each. */
fitd_status table_find_levels(fitd_run *run, const table *self, const table_use *uses, table_selection *inputs);

/* Gives `inputs` a model's levels. A cell that is none of them counts as missing, with the warning unknown_level. If
 * `truths`, booleans may stand in the other columns. */
fitd_status table_match_levels(fitd_run *run, const table *self, const table_classes *levels, bool truths,
                               table_selection *inputs);

static inline bool table_has_levels(const table_classes *levels, size_t columns)
{
    for (size_t i = 0; levels && i < columns; i++)
        if (levels[i].count > 0)
            return true;
    return false;
}

/* For a fitd_table. NULL if no column has levels. */
const size_t *table_level_counts(fitd_run *run, const table_classes *levels, size_t columns);

/* Gives a column of quantities these levels, which ascend. */
fitd_status table_adopt_levels(fitd_run *run, table_classes *levels, const double *numbers, size_t count);

#endif
