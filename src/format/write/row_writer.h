/* Per-row results as JSON members, as CSV or as NumPy arrays.
 *
 * Blocks of rows are worked out and printed in parallel, straight into the reply's memory, so the results of all rows
 * are never held as numbers. */
#ifndef FORMAT_WRITE_ROW_WRITER_H
#define FORMAT_WRITE_ROW_WRITER_H

#include "format/write/output.h"
#include "table/take.h"

enum { ROW_MAX_FIELDS = 12 };

typedef enum row_type {
    ROW_NUMBERS, /* double */
    ROW_INDEXES, /* int32_t, from 0 */
    ROW_CLASSES, /* int32_t, printed as that class; one past the classes is printed as missing */
    ROW_CELLS,   /* row_cell */
} row_type;

/* A table's cell: its text if `text.bytes` is set, and otherwise its number. */
typedef struct row_cell {
    table_text text;
    double number;
} row_cell;

/* One result. With a `width` of 0 it is one value for each row, under the CSV heading `heading`. Otherwise it is an
 * array for each row, and a CSV heading is `heading` and then the value's name, its class or its index: the first that
 * is set. An empty `heading` marks the user's own columns, which give way to results of the same name as kept columns
 * do. */
typedef struct row_field {
    const char *member; /* its name in JSON; NULL for a result that is worked out but not printed */
    const char *heading;
    row_type type;
    size_t width;
    const char *const *names;
    const table_classes *classes;
    /* NULL, or for ROW_NUMBERS an entry for each of a row's values. Where that has levels, the value is the index of
     * one, which is printed in its place. */
    const table_classes *levels;
} row_field;

/* Rows `begin` to `end` − 1, for a source to fill in. */
typedef struct row_block {
    size_t begin, end;
    void *values[ROW_MAX_FIELDS]; /* for each field, from row `begin` on */
    double sum;                   /* 0, or the block's share of a total */
} row_block;

/* Is called from many threads at once. `scope` is closed after each block. */
typedef fitd_status (*row_source)(fitd_run *scope, const void *context, row_block *block);

struct row_printer;

/* The printed blocks of a plan. */
typedef struct row_pieces {
    const struct row_plan *plan;
    size_t blocks;
    struct iovec *pieces; /* block by block for each field or, if the writer goes `by_rows`, for all at once */
    double total;         /* the blocks' sums, added in an order that does not depend on threads */
} row_pieces;

/* A format of reply. */
typedef struct row_writer {
    const char *media_type, *content_type;
    bool has_members;    /* the reply holds the route's JSON object too, and not the per-row results alone */
    bool by_rows;        /* each row's results stand together, after the kept columns; otherwise each field's do */
    size_t number_size;  /* the bytes of every number, or 0 for text */
    const char *missing; /* the text of a missing value */
    char *(*print_text)(char *to, span text);
    /* Each class as it is printed, and then a missing one. NULL if there is no memory. */
    span *(*print_classes)(fitd_run *run, const struct row_plan *plan, const table_classes *classes);
    /* Prints one field of a block or, if `by_rows`, all of them. Returns the end of what it printed. */
    char *(*print_block)(char *to, const struct row_printer *printer, const row_block *block, size_t field);
    /* A writer has one of these. The first adds the rows to the output, within any JSON object that is open. The second
     * comes after that object is closed, and makes the whole reply from it and the rows. */
    void (*append)(output *out, const row_pieces *rows);
    void (*wrap)(output *out, const row_pieces *rows);
} row_writer;

extern const row_writer JSON_WRITER, CSV_WRITER, NPZ_WRITER;

typedef struct row_plan {
    size_t rows;
    size_t field_count;
    row_field fields[ROW_MAX_FIELDS];
    row_source source;
    const void *context;

    const row_writer *writer;
    int decimals;                 /* NUMBER_EXACT, or the places to which ROW_NUMBERS are rounded */
    table_style style;            /* of CSV; all zero is commas and points */
    table_selection kept;         /* the input columns that stand first in CSV */
    const table_text *kept_texts; /* rows × kept.count */
} row_plan;

/* Adds a field, and returns its place in a block's `values`. */
static inline size_t row_add(row_plan *plan, row_field field)
{
    plan->fields[plan->field_count] = field;
    return plan->field_count++;
}

/* About how many bytes the text will take. */
size_t row_estimate(const row_plan *plan);

/* Works out and prints the rows, and has the writer append them. */
fitd_status row_write(output *out, const row_plan *plan, row_pieces *printed);

#endif
