/* Working out the shape and the columns of a JSON table, and having its pieces read. */
#include "format/read/json_table.h"

#include "format/read/json_rows.h"
#include "format/sniff/sniff.h"
#include "format/text.h"

static json_source *open_source(fitd_run *run, span document, const char *field, const table_codes *codes,
                                table *result)
{
    *result = (table){.field = field, .codes = codes};
    json_source *self = fitd_alloc(run, 1, sizeof *self);
    if (self)
        *self = (json_source){.base = {.read = json_read_piece, .document = document}};
    return self;
}

static fitd_status refuse_empty(fitd_run *run, const table *result, const char *what)
{
    return fitd_fail_as(run, FITD_UNUSABLE, "empty_table", result->field, "%s has no %s; send at least one",
                        result->field, what);
}

/* Takes the name that the cursor has just passed as a column's. Returns the column, or FITD_NONE on failure. */
static size_t add_column(json_cursor *cursor, span_set *names, span name, const table *result)
{
    size_t column = span_set_find(names, name);
    if (column != FITD_NONE)
        return column;
    if (table_check_width(cursor->run, result, names->count + 1) != FITD_OK || !json_keep_text(cursor, &name))
        return FITD_NONE;
    return span_set_add(cursor->run, names, name);
}

/* Records */

/* Notes the keys of the first `most` records of a piece, in the order in which they first appear. */
static fitd_status learn_keys(fitd_run *run, json_source *self, const table_piece *piece, size_t most,
                              const table *result)
{
    json_cursor cursor = json_cursor_on(run, piece->text, self->base.document, result->field);
    for (size_t row = 0; row < most && !fitd_failed(run) && json_next_in_piece(&cursor, &self->base, row); row++) {
        span key;
        if (json_peek(&cursor) != '{')
            break; /* reading the piece will say what is wrong */
        for (size_t i = 0; json_next(&cursor, i, '}'); i++)
            if (!json_pass_name(&cursor, &key) || add_column(&cursor, &self->keys, key, result) == FITD_NONE ||
                !json_pass_value(&cursor, JSON_CELL_DEPTH))
                break;
    }
    fitd_free(cursor.scratch);
    return fitd_failed(run) ? fitd_status_of(run) : fitd_check(run);
}

/* An absent key takes no bytes but a whole cell, so records could make a table far larger than their text. */
static fitd_status check_density(fitd_run *run, const json_source *self, const table *result)
{
    enum { CELLS_FOR_A_BYTE = 4, CELLS_ALWAYS_ALLOWED = 1 << 22 };
    size_t rows = 0;
    for (size_t i = 0; i < self->base.piece_count; i++)
        rows += self->base.pieces[i].rows;
    if (fitd_times(rows, result->columns) <= CELLS_ALWAYS_ALLOWED + CELLS_FOR_A_BYTE * self->base.document.size)
        return FITD_OK;
    return fitd_fail_as(run, FITD_TOO_LARGE, "table_limit", result->field,
                        "the records have %zu different keys, so nearly all of the table would be missing, past the "
                        "limit of %d cells for each byte sent; give the records the same keys",
                        result->columns, CELLS_FOR_A_BYTE);
}

static fitd_status fill_records(fitd_run *run, json_source *self, table *result)
{
    result->from_records = true;
    result->columns = self->keys.count;
    if (table_set_names(run, result, self->keys.items, self->keys.count) != FITD_OK ||
        check_density(run, self, result) != FITD_OK)
        return fitd_status_of(run);
    return table_fill(run, result, &self->base);
}

/* The first few records nearly always have every key. Only if a later one has more are all looked through. */
static fitd_status read_records(fitd_run *run, json_source *self, const table_piece *first, table *result)
{
    enum { FIRST_FEW = 256 };
    size_t few = self->base.piece_count > 1 ? FIRST_FEW : 1;
    if (learn_keys(run, self, first, few, result) == FITD_OK && fill_records(run, self, result) != FITD_OK &&
        fitd_error_of(run)->code == JSON_NEW_KEY) {
        fitd_recover(run);
        for (size_t i = 0; i < self->base.piece_count; i++)
            if (learn_keys(run, self, &self->base.pieces[i], SIZE_MAX, result) != FITD_OK)
                return fitd_status_of(run);
        fill_records(run, self, result);
    }
    return fitd_failed(run) || result->columns > 0 ? fitd_status_of(run) : refuse_empty(run, result, "columns");
}

/* Rows and single values */

static fitd_status measure_row(json_cursor *cursor, table *result)
{
    while (json_next(cursor, result->columns, ']') && json_pass_value(cursor, JSON_CELL_DEPTH) &&
           table_check_width(cursor->run, result, ++result->columns) == FITD_OK)
        continue;
    if (!fitd_failed(cursor->run) && result->columns == 0)
        return refuse_empty(cursor->run, result, "cells in its first row");
    return fitd_status_of(cursor->run);
}

/* The first item tells the shape of all. */
static fitd_status read_items(fitd_run *run, json_source *self, table *result)
{
    for (size_t i = 0; i < self->base.piece_count; i++) {
        const table_piece *piece = &self->base.pieces[i];
        json_cursor cursor = json_cursor_on(run, piece->text, self->base.document, result->field);
        if (!json_next_in_piece(&cursor, &self->base, 0))
            continue;
        char first = json_peek(&cursor);
        self->shape = first == '{' ? JSON_SHAPE_RECORDS : first == '[' ? JSON_SHAPE_ROWS : JSON_SHAPE_VALUES;
        if (self->shape == JSON_SHAPE_RECORDS)
            return read_records(run, self, piece, result);
        result->columns = self->shape == JSON_SHAPE_VALUES;
        if (self->shape == JSON_SHAPE_ROWS && measure_row(&cursor, result) != FITD_OK)
            return fitd_status_of(run);
        table_bound_rows(&self->base, result->columns);
        return table_fill(run, result, &self->base);
    }
    return refuse_empty(run, result, "rows");
}

/* Columns */

typedef struct column_walk {
    json_cursor cursor;
    json_outline outline;
    span_set names;
    span previous; /* the last column's text */
} column_walk;

/* pandas writes a column as an object from row labels to values. They are rows only if all have the same labels. */
static bool have_same_labels(const json_cursor *around, span one, span other)
{
    json_cursor a = json_cursor_on(around->run, one, around->document, around->field);
    json_cursor b = json_cursor_on(around->run, other, around->document, around->field);
    span label_a, label_b;
    bool same = true;
    for (size_t i = 0; same && json_next(&a, i, '}') && json_next(&b, i, '}'); i++)
        same = json_pass_name(&a, &label_a) && json_pass_name(&b, &label_b) && span_equal(label_a, label_b) &&
               json_pass_value(&a, JSON_CELL_DEPTH) && json_pass_value(&b, JSON_CELL_DEPTH);
    fitd_free(a.scratch);
    fitd_free(b.scratch);
    return same && !fitd_failed(around->run);
}

/* Adds the pieces of the column at the cursor, and checks that it has the rows of the one before. */
static fitd_status outline_column(column_walk *walk, span name, table *result)
{
    json_cursor *cursor = &walk->cursor;
    char opening = json_peek(cursor);
    const char *begin = cursor->at;
    size_t before = walk->outline.piece_count, rows = 0, column = result->columns++;
    bool is_list = column ? opening == walk->previous.bytes[0] : opening == '[' || opening == '{';
    if (!(is_list ? json_pass_container(cursor, &walk->outline) : json_pass_value(cursor, JSON_CELL_DEPTH - 1)))
        return fitd_status_of(cursor->run);
    span text = span_between(begin, cursor->at), previous = walk->previous;
    if (!is_list)
        return fitd_fail_as(
            cursor->run, FITD_UNUSABLE, "ragged_row", result->field,
            "an object is read as columns, so \"%s\" must be an array with a value for each row, and is "
            "%s; to send one record, put it in an array",
            span_show(name).text, span_show(text).text);
    for (size_t i = before; i < walk->outline.piece_count; i++) {
        walk->outline.pieces[i].column = column;
        rows += walk->outline.pieces[i].rows;
    }
    walk->previous = text;
    result->rows = column ? result->rows : rows;
    if (column == 0 || (rows == result->rows && (opening == '[' || have_same_labels(cursor, previous, text))))
        return FITD_OK;
    return fitd_fail_as(
        cursor->run, FITD_UNUSABLE, "ragged_row", result->field,
        "column \"%s\" has %zu value%s and the first column has %zu; give every column the same rows in "
        "the same order, with null where a value is missing",
        span_show(name).text, rows, rows == 1 ? "" : "s", result->rows);
}

static fitd_status read_columns(fitd_run *run, json_source *self, span object, table *result)
{
    column_walk walk = {.cursor = json_cursor_on(run, object, self->base.document, result->field)};
    json_cursor *cursor = &walk.cursor;
    sniff_refuse_frame(walk.cursor, result);
    for (span name; !fitd_failed(run) && json_next(cursor, result->columns, '}') && json_pass_name(cursor, &name);) {
        size_t column = add_column(cursor, &walk.names, name, result);
        if (column == result->columns)
            outline_column(&walk, walk.names.items[column], result);
        else
            fitd_fail_as(run, FITD_UNUSABLE, "repeated_column", result->field,
                         "more than one column is named \"%s\"; give each its own name", span_show(name).text);
    }
    if (fitd_failed(run) || !json_pass_end(cursor) ||
        table_set_names(run, result, walk.names.items, walk.names.count) != FITD_OK)
        return fitd_status_of(run);
    if (!walk.previous.bytes || result->rows == 0)
        return refuse_empty(run, result, "rows");
    self->shape = json_type_of(walk.previous) == JSON_OBJECT ? JSON_SHAPE_KEYED_VALUES : JSON_SHAPE_VALUES;
    self->base.by_columns = true;
    self->base.pieces = walk.outline.pieces;
    self->base.piece_count = walk.outline.piece_count;
    return table_fill(run, result, &self->base);
}

fitd_status json_table_read(fitd_run *run, span document, span value, json_outline outline,
                            const dialect_options *options, table *result)
{
    json_source *self = open_source(run, document, "data", options->codes, result);
    if (!self)
        return fitd_status_of(run);
    if (json_type_of(value) == JSON_OBJECT) {
        /* In a prediction, the model's names show a table that lies on its side. */
        if (read_columns(run, self, value, result) != FITD_OK || options->for_prediction)
            return fitd_status_of(run);
        return sniff_refuse_transposed(json_cursor_on(run, value, document, result->field), result);
    }
    if (json_type_of(value) != JSON_ARRAY)
        return fitd_fail(run, FITD_UNUSABLE, "data",
                         "data must be a table, such as [[1, 2], [3, 4]], and is %s; send delimited text as the body "
                         "itself or as a part of a form",
                         span_show(value).text);
    self->base.pieces = outline.pieces;
    self->base.piece_count = outline.piece_count;
    return read_items(run, self, result);
}

fitd_status json_table_read_lines(fitd_run *run, span document, const table_codes *codes, table *result)
{
    json_source *self = open_source(run, document, "data", codes, result);
    if (!self || text_cut_lines(run, document, TEXT_IGNORE_QUOTES, &self->base) != FITD_OK)
        return fitd_status_of(run);
    self->base.has_lines = true;
    return read_items(run, self, result);
}

fitd_status json_table_read_column(fitd_run *run, span array, const char *field, const table_codes *codes,
                                   table *result)
{
    json_source *self = open_source(run, array, field, codes, result);
    json_cursor cursor = json_cursor_on(run, array, array, field);
    json_outline outline = {0};
    if (json_type_of(array) != JSON_ARRAY)
        return fitd_fail(run, FITD_UNUSABLE, field, "%s must be an array, and is %s", field, span_show(array).text);
    if (!self || !json_pass_container(&cursor, &outline))
        return fitd_status_of(run);
    self->base.pieces = outline.pieces;
    self->base.piece_count = outline.piece_count;
    return read_items(run, self, result);
}
