/* How a reader fills a table: it cuts its text into pieces, and gives one function that reads a piece into a sink.
 * The same function serves again later, with another sink, when the text of cells or the place of a row is wanted. */
#ifndef TABLE_SOURCE_H
#define TABLE_SOURCE_H

#include "table/cell.h"

/* Long enough to be worth a task, and short enough to stay in a core's own cache. */
#ifndef TABLE_PIECE_SIZE
#define TABLE_PIECE_SIZE (128 << 10)
#endif

typedef struct table_piece {
    span text;
    size_t first_row, rows;
    size_t column; /* where the source is by columns */
} table_piece;

typedef struct table_sink {
    fitd_run *run; /* the task's scope */
    const table *table;
    size_t row;                /* the one being read; the reader counts it up */
    double *cells;             /* set if cells are to be stored just as they are read */
    struct table_query *query; /* set if the table is full, and is being read again: see recall.c */
    char *spare;               /* room for copies of texts */
    size_t spare_size;
} table_sink;

/* A reader's own state begins with this, and belongs to the same run as the table. */
typedef struct table_source {
    fitd_status (*read)(const struct table_source *self, const table_piece *piece, table_sink *sink);
    span document;  /* the text that the pieces are parts of */
    bool has_lines; /* whether users know a row by its line */
    bool is_float32;
    /* If set, each piece is a part of one column, and has its exact rows. Otherwise the pieces follow one another, and
     * a piece's `rows` is only an upper bound until the table is filled. */
    bool by_columns;
    size_t piece_count;
    table_piece *pieces;
} table_source;

/* Why a column's numbers cannot be trusted. The error quotes the first number that `shows` it or, if that is NULL,
 * the column's `doubt_row`. */
typedef struct table_doubt {
    const char *code, *field, *reason;
    bool (*shows)(span first_number, span number);
} table_doubt;

/* Reads every piece into a table that has its `columns`, `names`, `field` and `codes`, and gives the pieces their true
 * rows. It may be called again, after a failure too. */
fitd_status table_fill(fitd_run *run, table *self, table_source *source);

/* Gives the table a copy of these names. */
fitd_status table_set_names(fitd_run *run, table *self, const span *names, size_t count);

/* These fail past TABLE_MAX_COLUMNS and TABLE_MAX_ROWS. */
fitd_status table_check_width(fitd_run *run, const table *self, size_t columns);
fitd_status table_check_height(fitd_run *run, const table *self, size_t rows);

/* Lowers each piece's bound on its rows to what its text could hold at one byte for each cell. */
void table_bound_rows(table_source *source, size_t columns);

void table_drop_last_row(table *self);

/* The line, from 1, of a place in a text. */
static inline size_t table_line_at(span document, const char *at)
{
    return 1 + span_line_ends(span_between(document.bytes, at));
}

/* As table_texts, for one column, one row or several. */
fitd_status table_column_texts(fitd_run *run, const table *self, size_t column, table_text **texts);
fitd_status table_row_texts(fitd_run *run, const table *self, size_t row, table_text **texts);
fitd_status table_rows_texts(fitd_run *run, const table *self, size_t first_row, size_t rows, table_text **texts);

/* For the functions below alone. */
void table_offer_row(table_sink *sink, const char *begin);
void table_offer_cell(table_sink *sink, size_t column, double cell, span text);

static inline void table_begin_row(table_sink *sink, const char *begin)
{
    if (sink->query)
        table_offer_row(sink, begin);
}

/* Adds to a set of bits that all tasks share. It writes only if a bit is new, so cores seldom fight for the line. */
static inline void table_mark(_Atomic unsigned *set, unsigned bits)
{
    if (bits & ~atomic_load_explicit(set, memory_order_relaxed))
        atomic_fetch_or_explicit(set, bits, memory_order_relaxed);
}

static inline void table_store(const table *self, size_t row, size_t column, double cell)
{
    self->cells[row * self->columns + column] = cell;
    table_mark(&self->about[column].kinds, cell_kind(cell));
}

/* `text` is copied, where it is wanted, unless it lies in the document. */
static inline void table_put(table_sink *sink, size_t column, double cell, span text)
{
    if (sink->cells)
        table_store(sink->table, sink->row, column, cell);
    else
        table_offer_cell(sink, column, cell, text);
}

#endif
