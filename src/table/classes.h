/* What the classes of a target and the levels of an input share: finding a column's distinct values. */
#ifndef TABLE_CLASSES_H
#define TABLE_CLASSES_H

#include "table/table.h"

/* The kind of the classes of a column whose cells are of these kinds. */
table_kind table_class_kind(unsigned kinds);

/* As table_take_classes with missing cells allowed, for a caller that has the column's `texts`, `stride` apart. They
 * are read only if `classes->kind`, which the caller sets, is TABLE_TEXT. */
fitd_status table_classify(fitd_run *run, const table *self, size_t column, const table_text *texts, size_t stride,
                           const char *field, table_classes *classes);

/* The bytes that tell a cell's class: `text` or, if that is NULL, the cell's number. */
span table_class_key(const double *cell, const table_text *text);

/* A text in Unicode's composed form or, if `loosely`, also without case, width and a last full stop. */
span table_normal_form(fitd_run *run, span text, bool loosely);

#endif
