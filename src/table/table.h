/* A table as the client sent it, whatever its format.
 *
 * A table holds one double for each cell and nothing more. The text of cells and the line of a row are found when they
 * are wanted, by reading the source again, so the request's body must outlive the last call that takes the table. */
#ifndef TABLE_TABLE_H
#define TABLE_TABLE_H

#include "base/span.h"
#include "fitd/table.h"

enum { TABLE_MAX_COLUMNS = 100000, TABLE_MAX_ROWS = INT32_MAX, TABLE_MAX_NAME_SIZE = 4096 };

/* What a cell holds. Each is a bit, so that a column's kinds make a set. */
typedef enum table_kind {
    TABLE_NUMBER = 1,
    TABLE_MISSING = 2,
    TABLE_TEXT = 4, /* also an array or an object where a cell should be */
    TABLE_BOOLEAN = 8,
    TABLE_HUGE = 16, /* a number past FITD_MAX_MAGNITUDE */
} table_kind;

enum { TABLE_NOT_NUMBERS = TABLE_TEXT | TABLE_BOOLEAN | TABLE_HUGE };

/* What a column seems to be for: a measurement, or something that a fit leaves out unless it is asked for. */
typedef enum table_role {
    TABLE_ROLE_INPUT,
    TABLE_ROLE_EMPTY,     /* every cell is missing */
    TABLE_ROLE_BOOLEAN,   /* it holds true and false, as such or as words */
    TABLE_ROLE_TEXT,      /* it has few numbers, or none */
    TABLE_ROLE_ROW_NAMES, /* the first column, without a name */
    TABLE_ROLE_COUNTER,   /* it numbers the rows, whatever its name */
    TABLE_ROLE_ID,        /* distinct whole numbers under a name such as id */
} table_role;

typedef struct table_column {
    _Atomic unsigned kinds;
    table_role role;
    /* NULL, or why its numbers cannot be trusted, as when 1.234 may be a thousand. Using the column is then an
     * error. */
    const struct table_doubt *doubt;
    size_t doubt_row; /* the cell to quote, for a doubt that has no `shows` */
} table_column;

/* The option `missing`: further texts and numbers that mean a missing cell. */
enum { TABLE_MAX_CODES = 64 };

typedef struct table_codes {
    size_t count;
    const span *texts;
    double numbers[TABLE_MAX_CODES]; /* for each text its value, or NaN */
} table_codes;

/* How delimited text was written, so that a reply can be written alike. All zero for any other table. */
typedef struct table_style {
    char delimiter, decimal_mark;
    bool byte_order_mark;
} table_style;

typedef struct table {
    size_t rows, columns; /* each at least 1 */
    const char **names;   /* NULL for a table without names. UTF-8; a name may be empty, or repeated */
    bool from_records;    /* so the columns have no order */
    bool one_line;        /* delimited text without any line end */
    const char *field;    /* what errors call the table: "data", "target" */
    double *cells;        /* row after row; NaN unless a number. NULL after table_take_matrix */
    table_column *about;  /* for each column */
    table_style style;
    const table_codes *codes; /* NULL unless the option is given */
    const struct table_source *source;
} table;

enum { TABLE_MAX_CLASSES = 4096 };

/* The distinct values of a column: a target's classes, or an input's levels. */
typedef struct table_classes {
    table_kind kind; /* TABLE_NUMBER, TABLE_BOOLEAN, or TABLE_TEXT if the cells are text or of several kinds */
    size_t count;
    double *numbers;    /* ascending; 0 and 1 for booleans. NULL for text */
    const char **texts; /* in the order of their bytes. NULL unless text */
    int32_t *labels;    /* for each row its class, or −1 where it is missing */
} table_classes;

/* Some of a table's columns, in the order of their use. */
typedef struct table_selection {
    size_t count;
    size_t *indexes;
    const char **names;    /* NULL for a table without names */
    table_classes *levels; /* NULL, or for each column; one of quantities has a count of 0 */
} table_selection;

static inline void table_select(const table *self, table_selection *chosen, size_t column)
{
    if (self->names)
        chosen->names[chosen->count] = self->names[column];
    chosen->indexes[chosen->count++] = column;
}

/* A cell as it was typed, less its quotes, escapes and surrounding spaces. JSON's null and an absent key are empty. */
typedef struct table_text {
    const char *bytes;
    uint32_t size;
    table_kind kind;
} table_text;

static inline span table_text_span(table_text text)
{
    return (span){text.bytes, text.size};
}

/* Gives rows × chosen->count cells, row after row, which belong to `run`. A column may be chosen only once. */
fitd_status table_texts(fitd_run *run, const table *self, const table_selection *chosen, table_text **texts);

/* The line of the body, from 1, on which a row begins. FITD_NONE unless the table is delimited text or JSON Lines. */
size_t table_line(fitd_run *run, const table *self, size_t row);

/* For a message: `column "waiting"`, or `column 1` where it has no name. */
typedef struct table_label {
    char text[sizeof(span_shown) + 16];
} table_label;

table_label table_column_label(const table *self, size_t column);

/* `row 3 (line 5)`, or `row 3` where the line is FITD_NONE. */
table_label table_row_label(size_t row, size_t line);

/* Completes the run's recorded error, whose `row` and `column` are the table's, with the line and the column's name.
 * Returns its status. The errors of this layer are complete already. */
fitd_status table_locate(fitd_run *run, const table *self);

#endif
