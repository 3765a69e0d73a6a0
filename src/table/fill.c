/* Filling a table from the pieces of its source, in parallel. */
#include "table/source.h"

typedef struct filling {
    table *table;
    const table_source *source;
    size_t *rows_read; /* for each piece; FITD_NONE unless it was read to its end */
} filling;

fitd_status table_check_width(fitd_run *run, const table *self, size_t columns)
{
    if (columns <= TABLE_MAX_COLUMNS)
        return FITD_OK;
    return fitd_fail_as(run, FITD_TOO_LARGE, "table_limit", self->field,
                        "the table has more than the %d columns allowed; a row is one observation, and in text each "
                        "needs its own line (send a file with curl --data-binary, since -d drops line ends)",
                        TABLE_MAX_COLUMNS);
}

fitd_status table_check_height(fitd_run *run, const table *self, size_t rows)
{
    if (rows <= TABLE_MAX_ROWS)
        return FITD_OK;
    return fitd_fail_as(run, FITD_TOO_LARGE, "table_limit", self->field, "the table has more than the %d rows allowed",
                        TABLE_MAX_ROWS);
}

fitd_status table_set_names(fitd_run *run, table *self, const span *names, size_t count)
{
    size_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        if (names[i].size > TABLE_MAX_NAME_SIZE || (names[i].size && memchr(names[i].bytes, '\0', names[i].size)))
            return fitd_fail_as(run, FITD_UNUSABLE, "bad_name", self->field,
                                "the column name \"%s\" holds a NUL or is longer than the %d bytes allowed; rename it",
                                span_show(names[i]).text, TABLE_MAX_NAME_SIZE);
        bytes += names[i].size + 1;
    }
    const char **copies = fitd_alloc_zero(run, count * sizeof *copies + bytes, 1);
    if (!copies)
        return fitd_status_of(run);
    char *text = (char *)(copies + count);
    for (size_t i = 0; i < count; i++) {
        copies[i] = names[i].size ? memcpy(text, names[i].bytes, names[i].size) : text;
        text += names[i].size + 1;
    }
    fitd_free(self->names);
    self->names = copies;
    return FITD_OK;
}

void table_bound_rows(table_source *source, size_t columns)
{
    for (size_t i = 0; i < source->piece_count; i++) {
        table_piece *piece = &source->pieces[i];
        size_t most = piece->text.size / columns + 2; /* a last row without its line end, and one that proves short */
        if (piece->rows > most)
            piece->rows = most;
    }
}

/* Gives each piece its place, and returns the rows that all may have. */
static size_t lay_out(table_source *source)
{
    size_t rows = 0;
    for (size_t i = 0; i < source->piece_count; i++) {
        table_piece *piece = &source->pieces[i];
        if (!source->by_columns)
            piece->first_row = rows;
        rows = piece->first_row + piece->rows;
    }
    return rows;
}

static fitd_status fill_piece(fitd_run *scope, void *context, size_t index, void *scratch)
{
    (void)scratch;
    filling *work = context;
    const table_piece *piece = &work->source->pieces[index];
    bool has_codes = work->table->codes && work->table->codes->count > 0;
    table_sink sink = {
        .run = scope, .table = work->table, .row = piece->first_row, .cells = has_codes ? NULL : work->table->cells};
    fitd_status status = work->source->read(work->source, piece, &sink);
    if (status == FITD_OK)
        work->rows_read[index] = sink.row - piece->first_row;
    return status;
}

/* Empty lines leave pieces with fewer rows than they had room for. Returns the rows of all. */
static size_t close_gaps(table *self, table_source *source, const size_t *rows_read)
{
    size_t rows = 0;
    for (size_t i = 0; i < source->piece_count; i++) {
        table_piece *piece = &source->pieces[i];
        if (piece->first_row != rows)
            memmove(self->cells + rows * self->columns, self->cells + piece->first_row * self->columns,
                    rows_read[i] * self->columns * sizeof(double));
        piece->first_row = rows;
        piece->rows = rows_read[i];
        rows += piece->rows;
    }
    return rows;
}

/* Puts the row and the line at the start of a reader's error. The reader could not do that itself: its row number is
 * too high by the empty lines in earlier pieces. */
static void name_row(fitd_run *run, const table_source *source, const size_t *rows_read)
{
    fitd_error error = *fitd_error_of(run);
    if (error.row == FITD_NONE)
        return;
    for (size_t i = 0; i < source->piece_count && rows_read[i] != FITD_NONE; i++)
        error.row -= source->pieces[i].rows - rows_read[i];
    fitd_recover(run);
    fitd_fail_as(run, error.status, error.code, error.field, "%s: %s", table_row_label(error.row, error.line).text,
                 error.detail);
    fitd_locate(run, error.row, error.line, error.column);
}

static fitd_status make_room(fitd_run *run, table *self, size_t rows)
{
    if (table_check_height(run, self, rows) != FITD_OK)
        return fitd_status_of(run);
    fitd_free(self->cells);
    fitd_free(self->about);
    self->rows = rows;
    self->cells = fitd_alloc(run, fitd_times(rows, self->columns), sizeof(double));
    self->about = fitd_alloc_zero(run, self->columns, sizeof *self->about);
    return fitd_status_of(run);
}

fitd_status table_fill(fitd_run *run, table *self, table_source *source)
{
    self->source = source;
    size_t room = lay_out(source);
    filling work = {self, source, fitd_alloc(run, source->piece_count, sizeof(size_t))};
    if (make_room(run, self, room) != FITD_OK)
        return fitd_status_of(run);
    for (size_t i = 0; i < source->piece_count; i++)
        work.rows_read[i] = FITD_NONE;

    if (fitd_parallel(run, source->piece_count, 0, fill_piece, &work) != FITD_OK)
        name_row(run, source, work.rows_read);
    else if (!source->by_columns)
        self->rows = close_gaps(self, source, work.rows_read);
    fitd_free(work.rows_read);

    if (self->rows < room - room / 8) {
        double *smaller = fitd_resize(run, self->cells, self->rows * self->columns, sizeof(double));
        self->cells = smaller ? smaller : self->cells;
    }
    return fitd_status_of(run);
}

void table_drop_last_row(table *self)
{
    self->rows--;
    for (size_t column = 0; column < self->columns; column++) {
        table_kind kind = cell_kind(table_cell(self, self->rows, column));
        size_t row = 0;
        while (row < self->rows && cell_kind(table_cell(self, row, column)) != kind)
            row++;
        if (row == self->rows)
            self->about[column].kinds &= ~(unsigned)kind;
    }
}
