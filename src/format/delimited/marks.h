/* Settling each column's decimal mark from the clues of its numbers, and of the rest of the table. */
#ifndef FORMAT_DELIMITED_MARKS_H
#define FORMAT_DELIMITED_MARKS_H

#include "table/source.h"

typedef struct column_style {
    char mark;              /* '.' or ',' */
    _Atomic unsigned clues; /* of all its cells, as in cell_text.h */
    const table_doubt *doubt;
} column_style;

/* Adds the clues of a cell, in the order of the rows, and takes the mark of the first that proves one. */
void marks_note(column_style *style, unsigned clues);

/* Sets each style's mark and doubt. `given` is the option decimal_mark, or 0. Returns whether any cell that was read
 * with the old marks would now be read otherwise. */
bool marks_settle(column_style *styles, size_t columns, char delimiter, char given);

#endif
