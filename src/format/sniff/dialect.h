/* The dialect of delimited text: its delimiter, its header, where its rows begin, and how its columns write numbers.
 * Where the text allows two readings, these functions fail and name the option that settles it. */
#ifndef FORMAT_SNIFF_DIALECT_H
#define FORMAT_SNIFF_DIALECT_H

#include "table/source.h"

typedef enum dialect_header { DIALECT_HEADER_AUTO, DIALECT_HEADER_YES, DIALECT_HEADER_NO } dialect_header;

typedef struct dialect_lines {
    bool given;
    size_t count;
} dialect_lines;

/* What the client has said. All zero leaves everything to be guessed. */
typedef struct dialect_options {
    char delimiter;    /* one of DIALECT_DELIMITERS; a space stands for runs of spaces and tabs */
    char decimal_mark; /* '.' or ',' */
    dialect_header header;
    dialect_lines skip_lines, skip_footer;
    const table_codes *codes; /* the option `missing`, or NULL */
    bool for_prediction;      /* each row is to get a result, so an empty one counts */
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
    span rows;             /* the part of the document from the first row to the last */
    bool from_spreadsheet; /* it has a byte-order mark or CR LF, so its end may be padded with empty rows */
    size_t columns;
    column_style *styles; /* for each column */
} dialect;

/* Guesses from the first lines, and gives `result` its count of columns and their names. `self` comes with its options,
 * its document and `from_spreadsheet`. */
fitd_status dialect_sniff(fitd_run *run, dialect *self, table *result);

/* Sets each style's mark and doubt from its clues. Returns whether any cell that was read with the old marks would now
 * be read otherwise. */
bool dialect_settle_marks(dialect *self);

/* The delimiter and the decimal mark for a reply that is to look like this text. */
table_style dialect_style(const dialect *self);

/* Leaves out last rows that summarise the others, such as totals and means, with a warning. Fails where it cannot tell
 * which rows those are. */
fitd_status dialect_drop_summaries(fitd_run *run, const dialect *self, table *result);

#endif
