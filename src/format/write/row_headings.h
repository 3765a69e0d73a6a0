/* The first line of a CSV reply. */
#ifndef FORMAT_WRITE_ROW_HEADINGS_H
#define FORMAT_WRITE_ROW_HEADINGS_H

#include "format/write/row_writer.h"

/* Readers of CSV take one of two equal headings silently. So a user's column that has a result's name gets the prefix
 * input_, as often as it takes to be unlike the others. */
void row_write_headings(output *out, const row_plan *plan);

#endif
