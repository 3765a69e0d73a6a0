/* Reading one piece of a JSON table whose shape and columns are known. */
#ifndef FORMAT_READ_JSON_ROWS_H
#define FORMAT_READ_JSON_ROWS_H

#include "format/json/json_cursor.h"
#include "table/source.h"
#include "table/span_set.h"

/* A cell lies at most within a request, its data and a row. */
enum { JSON_CELL_DEPTH = 3 };

/* What each item of a piece is. */
typedef enum json_shape {
    JSON_SHAPE_VALUES,       /* 1 */
    JSON_SHAPE_ROWS,         /* [1, 2] */
    JSON_SHAPE_RECORDS,      /* {"a": 1, "b": 2} */
    JSON_SHAPE_KEYED_VALUES, /* "0": 1 */
} json_shape;

typedef struct json_source {
    table_source base;
    json_shape shape;
    span_set keys; /* of records: one for each column */
} json_source;

/* The code of the failure that a record gives when it has a key that is not among `keys`. No client sees it. */
extern const char JSON_NEW_KEY[];

/* The `read` of a json_source. */
fitd_status json_read_piece(const table_source *source, const table_piece *piece, table_sink *sink);

/* Moves to item `index` of a piece, past the comma or the line end before it. False at the piece's end too. */
bool json_next_in_piece(json_cursor *cursor, const table_source *source, size_t index);

#endif
