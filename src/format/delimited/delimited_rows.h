/* Reading one piece of delimited text whose layout is known. */
#ifndef FORMAT_DELIMITED_DELIMITED_ROWS_H
#define FORMAT_DELIMITED_DELIMITED_ROWS_H

#include "format/delimited/fields.h"
#include "format/delimited/marks.h"

/* What filling a piece showed besides its cells. */
typedef struct piece_notes {
    size_t empty_lines, last_empty_lines; /* all, and those below its last row */
    const char *first_empty_line, *last_row;
} piece_notes;

typedef struct delimited_source {
    table_source base;
    char delimiter;
    column_style *styles;
    piece_notes *notes;
} delimited_source;

/* The code of the failure for a quote that its piece does not close. */
extern const char DELIMITED_OPEN_QUOTE[];

/* The `read` of a delimited_source. */
fitd_status delimited_read_piece(const table_source *source, const table_piece *piece, table_sink *sink);

/* Leaves out a last row that is labelled as a total and holds the sums of the columns, with a warning. Fails if
 * the last rows hold totals in another form. */
fitd_status delimited_drop_total(fitd_run *run, const delimited_source *self, const char *last_row, table *result);

#endif
