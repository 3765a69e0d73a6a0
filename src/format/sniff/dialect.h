/* The dialect of delimited text: its delimiter, its header, where its rows begin, and how its columns write numbers.
 * Where the text allows two readings, these functions fail and name the option that settles it. */
#ifndef FORMAT_SNIFF_DIALECT_H
#define FORMAT_SNIFF_DIALECT_H

#include "table/source.h"

typedef enum dialect_header { DIALECT_HEADER_AUTO, DIALECT_HEADER_YES, DIALECT_HEADER_NO } dialect_header;

/* What the client has said. All zero leaves everything to be guessed. */
typedef struct dialect_options {
    char delimiter;    /* one of DIALECT_DELIMITERS; a space stands for runs of spaces and tabs */
    char decimal_mark; /* '.' or ',' */
    dialect_header header;
} dialect_options;

/* In order of preference. */
#define DIALECT_DELIMITERS "\t;,| "

typedef struct column_style {
    char mark;              /* '.' or ',' */
    _Atomic unsigned clues; /* of all its cells, as in cell_text.h */
    const table_doubt *doubt;
} column_style;

typedef struct dialect {
    dialect_options given;
    span document;
    char delimiter;
    const char *first_row; /* where it begins in the document */
    size_t columns;
    column_style *styles; /* for each column */
} dialect;

/* Guesses from the first lines, and gives `result` its count of columns and their names. */
fitd_status dialect_sniff(fitd_run *run, span document, const dialect_options *given, dialect *self, table *result);

/* Sets each style's mark and doubt from its clues. Returns whether any cell that was read with the old marks would now
 * be read otherwise. */
bool dialect_settle_marks(dialect *self);

/* Leaves out a last row that is labelled as a total and holds the sums of the columns, with a warning. Fails if
 * the last rows hold totals in another form. `last_row` is where that row begins in the document. */
fitd_status dialect_drop_total(fitd_run *run, const dialect *self, const char *last_row, table *result);

#endif
