/* A table's columns as the numbers that a fit takes. What is returned belongs to the run, and errors name the cell.
 *
 * An option given as an array is read as a table of one column, and its column 0 is taken in the same way. */
#ifndef TABLE_TAKE_H
#define TABLE_TAKE_H

#include "table/table.h"

typedef enum table_missing { TABLE_ALLOW_MISSING, TABLE_REFUSE_MISSING } table_missing;

/* Fails unless `array`, an option's table, has one value for each row of `data`. */
fitd_status table_check_length(fitd_run *run, const table *array, const table *data);

/* Whether a column holds no number at all but text or booleans, or else only the numbers 0 and 1. A column that mixes
 * numbers and text is not classes by default, so that a stray word in a target is an error. */
bool table_holds_classes(const table *self, size_t column);

/* `field` is the option that asks for the column. */
fitd_status table_take_numbers(fitd_run *run, const table *self, size_t column, const char *field,
                               table_missing missing, double **values);

/* As table_take_numbers; none may be negative, and one must be positive. */
fitd_status table_take_weights(fitd_run *run, const table *self, size_t column, const char *field, double **values);

fitd_status table_take_classes(fitd_run *run, const table *self, size_t column, const char *field,
                               table_missing missing, table_classes *classes);

/* Fails where table_take_matrix would, on a cell that cannot be taken. */
fitd_status table_check_inputs(fitd_run *run, const table *self, const table_selection *chosen, table_missing missing);

/* Call this after the others: it takes over or frees the table's cells, so that only one copy is held. The functions
 * of table.h still work afterwards. In a column with levels, a cell becomes the index of its level. */
fitd_status table_take_matrix(fitd_run *run, table *self, const table_selection *chosen, table_missing missing,
                              fitd_table *matrix);

#endif
