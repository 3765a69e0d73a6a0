/* The guesses that are not about delimited text alone. For those that are, see dialect.h. */
#ifndef FORMAT_SNIFF_SNIFF_H
#define FORMAT_SNIFF_SNIFF_H

#include "format/json/json_cursor.h"
#include "table/table.h"

typedef enum file_type { FILE_NONE, FILE_JSON, FILE_JSON_LINES, FILE_DELIMITED } file_type;

/* Fails with FITD_UNSUPPORTED for a compressed file, a workbook and the like, known by its first bytes or else by its
 * media type. `field` is the part of a form, or NULL for the body. */
fitd_status sniff_refuse_foreign(fitd_run *run, span bytes, span media_type, const char *field);

/* By the media type if that names one, and otherwise by how the text opens. */
file_type sniff_text_type(span media_type, span text);
bool sniff_opens_as_json(span text);

/* Fails if the object at the cursor is a pandas data frame that is not written by columns. */
fitd_status sniff_refuse_frame(json_cursor object, const table *result);

/* Sets the `role` of each column. */
fitd_status sniff_roles(fitd_run *run, table *self);

#endif
