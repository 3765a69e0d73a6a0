/* What a table does not store, found by reading its source again: the text of cells, and the line of a row. */
#include <stdio.h>

#include "table/source.h"

typedef struct table_query {
    fitd_run *owner; /* of the results */
    const table *table;
    size_t first_row, end_row;
    const size_t *places; /* for each column, its place among those wanted or FITD_NONE; NULL if none is wanted */
    size_t width;
    table_text *texts;
    const char *row_begin; /* of first_row */
} table_query;

void table_offer_row(table_sink *sink, const char *begin)
{
    if (sink->row == sink->query->first_row && sink->table->source->has_lines) /* where one piece alone has the row */
        sink->query->row_begin = begin;
}

static const char *lasting_copy(table_sink *sink, span text)
{
    enum { BLOCK_SIZE = 16 << 10 };
    if (sink->spare_size < text.size) {
        size_t size = text.size > BLOCK_SIZE ? text.size : BLOCK_SIZE;
        char *block = fitd_alloc(sink->run, size, 1);
        if (!block)
            return NULL;
        fitd_keep(sink->query->owner, block);
        sink->spare = block;
        sink->spare_size = size;
    }
    sink->spare_size -= text.size;
    return memcpy(sink->spare + sink->spare_size, text.bytes, text.size);
}

/* Numbers that are, or once were, float32 hold a code rounded. But a code of nines rounds to a power of ten, which in
 * any wider type is a value of its own. */
static bool is_rounded_code(const table *self, double cell)
{
    for (size_t i = 0; self->codes && i < self->codes->count; i++)
        if (cell == (float)self->codes->numbers[i])
            return self->source->is_float32 || fabs(cell) != pow(10, round(log10(fabs(cell))));
    return false;
}

void table_offer_cell(table_sink *sink, size_t column, double cell, span text)
{
    const table_query *query = sink->query;
    cell = is_rounded_code(sink->table, cell) ? cell_missing() : cell_unless_code(sink->table->codes, cell, text);
    if (!query) {
        table_store(sink->table, sink->row, column, cell);
        return;
    }
    if (!query->places || query->places[column] == FITD_NONE || sink->row < query->first_row ||
        sink->row >= query->end_row)
        return;

    if (cell_has(cell, CELL_STARS_BIT) && !(sink->table->about[column].kinds & TABLE_TEXT))
        cell = cell_missing(); /* as it was made after the table was filled */
    if (text.size == 0)
        text.bytes = "";
    else if (!span_within(text, sink->table->source->document))
        text.bytes = lasting_copy(sink, text);
    if (text.size > UINT32_MAX)
        fitd_fail_as(sink->run, FITD_TOO_LARGE, "table_limit", query->table->field, "a cell is over the 4 GiB allowed");
    query->texts[(sink->row - query->first_row) * query->width + query->places[column]] =
        (table_text){text.bytes, (uint32_t)text.size, cell_kind(cell)};
}

static fitd_status recall_piece(fitd_run *scope, void *context, size_t index, void *scratch)
{
    (void)scratch;
    table_query *query = context;
    const table_source *source = query->table->source;
    const table_piece *piece = &source->pieces[index];
    if (piece->first_row >= query->end_row || piece->first_row + piece->rows <= query->first_row)
        return FITD_OK;
    if (source->by_columns && (!query->places || query->places[piece->column] == FITD_NONE))
        return FITD_OK;
    table_sink sink = {.run = scope, .table = query->table, .row = piece->first_row, .query = query};
    source->read(source, piece, &sink);
    return fitd_status_of(scope);
}

/* `chosen` is NULL for every column. */
static fitd_status recall_texts(fitd_run *run, const table *self, const table_selection *chosen, size_t first_row,
                                size_t rows, table_text **texts)
{
    size_t width = chosen ? chosen->count : self->columns;
    size_t *places = fitd_alloc(run, self->columns, sizeof *places);
    *texts = fitd_alloc(run, fitd_times(rows, width), sizeof **texts);
    if (fitd_failed(run))
        return fitd_status_of(run);
    for (size_t column = 0; column < self->columns; column++)
        places[column] = chosen ? FITD_NONE : column;
    for (size_t i = 0; chosen && i < width; i++)
        places[chosen->indexes[i]] = i;
    table_query query = {run, self, first_row, first_row + rows, places, width, *texts, NULL};
    fitd_status status = width ? fitd_parallel(run, self->source->piece_count, 0, recall_piece, &query) : FITD_OK;
    fitd_free(places);
    return status;
}

fitd_status table_texts(fitd_run *run, const table *self, const table_selection *chosen, table_text **texts)
{
    return recall_texts(run, self, chosen, 0, self->rows, texts);
}

fitd_status table_column_texts(fitd_run *run, const table *self, size_t column, table_text **texts)
{
    return table_texts(run, self, &(table_selection){.count = 1, .indexes = &column}, texts);
}

fitd_status table_row_texts(fitd_run *run, const table *self, size_t row, table_text **texts)
{
    return recall_texts(run, self, NULL, row, 1, texts);
}

fitd_status table_rows_texts(fitd_run *run, const table *self, size_t first_row, size_t rows, table_text **texts)
{
    return recall_texts(run, self, NULL, first_row, rows, texts);
}

/* This works in a scope, since the run has usually failed by now. */
size_t table_line(fitd_run *run, const table *self, size_t row)
{
    if (!self->source->has_lines)
        return FITD_NONE;
    fitd_run scope;
    fitd_scope_open(&scope, run);
    table_query query = {.owner = &scope, .table = self, .first_row = row, .end_row = row + 1};
    fitd_parallel(&scope, self->source->piece_count, 0, recall_piece, &query);
    fitd_scope_close(&scope, FITD_OK);
    return query.row_begin ? table_line_at(self->source->document, query.row_begin) : FITD_NONE;
}

table_label table_column_label(const table *self, size_t column)
{
    table_label label;
    if (self->names && self->names[column][0])
        snprintf(label.text, sizeof label.text, "column \"%s\"", span_show(span_of(self->names[column])).text);
    else
        snprintf(label.text, sizeof label.text, "column %zu", column);
    return label;
}

table_label table_row_label(size_t row, size_t line)
{
    table_label label;
    snprintf(label.text, sizeof label.text, line == FITD_NONE ? "row %zu" : "row %zu (line %zu)", row, line);
    return label;
}

fitd_status table_locate(fitd_run *run, const table *self)
{
    fitd_error *error = fitd_error_of(run);
    if (error->row < self->rows && error->line == FITD_NONE)
        error->line = table_line(run, self, error->row);
    if (error->column < self->columns && self->names) {
        span name = span_of(self->names[error->column]);
        span_shown shortened = span_show(name);
        snprintf(error->column_name, FITD_NAME_SIZE, "%s", name.size < FITD_NAME_SIZE ? name.bytes : shortened.text);
    }
    return error->status;
}
