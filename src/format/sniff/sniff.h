/* The guesses that are not about delimited text alone. For those that are, see dialect.h. */
#ifndef FORMAT_SNIFF_SNIFF_H
#define FORMAT_SNIFF_SNIFF_H

#include "format/json/json_cursor.h"
#include "table/table.h"

typedef enum file_type { FILE_NONE, FILE_JSON, FILE_JSON_LINES, FILE_DELIMITED, FILE_NPY } file_type;

/* Fails with FITD_UNSUPPORTED for a compressed file, a workbook and the like, known by its first bytes or else by its
 * media type. `field` is the part of a form, or NULL for the body. */
fitd_status sniff_refuse_foreign(fitd_run *run, span bytes, span media_type, const char *field);

/* Text goes by the media type if that names one, and otherwise by how it opens. */
file_type sniff_file_type(span media_type, span text);
bool sniff_opens_as_json(span text);
bool sniff_is_npy(span bytes);

/* Fails if the object at the cursor is a pandas data frame that is not written by columns. */
fitd_status sniff_refuse_frame(json_cursor object, const table *result);

/* Fails if `result`, which was read from the object at the cursor, may be such a frame on its side. */
fitd_status sniff_refuse_transposed(json_cursor object, const table *result);

/* Makes asterisks among numbers missing cells, and gives a doubt to each column that seems to hold a code for one. */
fitd_status sniff_missing(fitd_run *run, table *self);

/* Sets the `role` of each column. */
fitd_status sniff_roles(fitd_run *run, table *self);

#endif
