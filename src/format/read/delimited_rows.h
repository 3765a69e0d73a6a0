/* Reading one piece of delimited text whose dialect is known. */
#ifndef FORMAT_READ_DELIMITED_ROWS_H
#define FORMAT_READ_DELIMITED_ROWS_H

#include "format/fields.h"
#include "format/sniff/dialect.h"

/* The lines of a piece that were passed over as empty. */
typedef struct piece_notes {
    bool has_rows;
    size_t empty_lines;
    size_t above_last_row;    /* how many of them */
    size_t to_last_delimiter; /* how many, up to and with the last that has a delimiter */
    const char *first_empty_line;
} piece_notes;

typedef struct delimited_source {
    table_source base;
    dialect dialect;
    piece_notes *notes; /* for each piece */
} delimited_source;

/* The code of the failure for a quote that its piece does not close. */
extern const char DELIMITED_OPEN_QUOTE[];

/* The `read` of a delimited_source. */
fitd_status delimited_read_piece(const table_source *source, const table_piece *piece, table_sink *sink);

#endif
