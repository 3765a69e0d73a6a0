/* The cells, rows and records of a JSON table. */
#include "format/read/json_rows.h"

#include "format/cell_text.h"
#include "format/number_text.h"

const char JSON_NEW_KEY[] = "new_key";

static double cell_of_word(char first)
{
    switch (first) {
    case 'n':
    case 'N':
        return cell_missing();
    case 't':
    case 'f':
        return cell_boolean(first == 't');
    case '[':
    case '{':
        return cell_text();
    default:
        return cell_number(INFINITY);
    }
}

static bool read_cell(json_cursor *cursor, table_sink *sink, size_t column)
{
    char first = json_peek(cursor);
    const char *begin = cursor->at;
    double number;
    const char *after = number_read_json(begin, cursor->end, &number);
    span text;
    if (after) {
        cursor->at = after;
        table_put(sink, column, cell_number(number), span_between(begin, after));
    } else if (first == '"') {
        if (!json_pass_string(cursor, &text))
            return false;
        table_put(sink, column, cell_read_plain(span_trim(text)), text);
    } else {
        if (!json_pass_value(cursor, JSON_CELL_DEPTH))
            return false;
        table_put(sink, column, cell_of_word(first), span_between(begin, first == 'n' ? begin : cursor->at));
    }
    return true;
}

typedef enum direction { ALONG_ROW, DOWN_COLUMN } direction;

/* The usual case: reads bare numbers that follow one another, up to `most`, straight into the table from the sink's row
 * and `column` on. Returns how many. */
static inline size_t read_numbers(json_cursor *cursor, table_sink *sink, size_t column, size_t most, direction way)
{
    if (!sink->cells)
        return 0;
    const table *into = sink->table;
    double *cell = sink->cells + sink->row * into->columns + column;
    size_t count, stride = way == ALONG_ROW ? 1 : into->columns;
    cursor->at = number_read_json_run(cursor->at, cursor->end, cell, stride, most, &count);
    for (size_t i = 0; i < count; i++) {
        cell[i * stride] = cell_number(cell[i * stride]);
        table_mark(&into->about[way == ALONG_ROW ? column + i : column].kinds, cell_kind(cell[i * stride]));
    }
    return count;
}

static bool locate_row(json_cursor *cursor, const table_sink *sink, const char *begin)
{
    const table_source *source = sink->table->source;
    fitd_locate(cursor->run, sink->row, source->has_lines ? table_line_at(source->document, begin) : FITD_NONE,
                FITD_NONE);
    return false;
}

static bool refuse_shape(json_cursor *cursor, const table_sink *sink, const char *wanted)
{
    const char *begin = cursor->at;
    if (!json_pass_value(cursor, JSON_CELL_DEPTH - 1))
        return false;
    fitd_fail_as(cursor->run, FITD_UNUSABLE, "ragged_row", sink->table->field,
                 "each row of this %s must be %s, but one is %s", sink->table->field, wanted,
                 span_show(span_between(begin, cursor->at)).text);
    return locate_row(cursor, sink, begin);
}

static bool read_row(json_cursor *cursor, table_sink *sink)
{
    const char *begin = cursor->at;
    size_t columns = sink->table->columns, count = 0;
    if (json_peek(cursor) != '[')
        return refuse_shape(cursor, sink, "an array, as the first is");
    while (json_next(cursor, count, ']')) {
        json_peek(cursor);
        size_t numbers = count < columns ? read_numbers(cursor, sink, count, columns - count, ALONG_ROW) : 0;
        if (!numbers && !(count < columns ? read_cell(cursor, sink, count) : json_pass_value(cursor, JSON_CELL_DEPTH)))
            return false;
        count += numbers ? numbers : 1;
    }
    if (fitd_failed(cursor->run) || count == columns)
        return !fitd_failed(cursor->run);
    fitd_fail_as(cursor->run, FITD_UNUSABLE, "ragged_row", sink->table->field,
                 "%s has %zu cell%s and the first row has %zu; give every row the same, with null where one "
                 "is missing",
                 span_show(span_between(begin, cursor->at)).text, count, count == 1 ? "" : "s", columns);
    return locate_row(cursor, sink, begin);
}

/* Records mostly keep one order of keys, so the column after the last is tried first. */
static size_t column_of_key(const span_set *keys, span key, size_t likely)
{
    return likely < keys->count && span_equal(keys->items[likely], key) ? likely : span_set_find(keys, key);
}

/* `filled` holds, for each column, 1 more than the last row that had it. */
static bool read_record(json_cursor *cursor, table_sink *sink, const span_set *keys, size_t *filled)
{
    const char *begin = cursor->at;
    if (json_peek(cursor) != '{')
        return refuse_shape(cursor, sink, "an object, as the first is");
    size_t count = 0;
    for (size_t column = 0; json_next(cursor, count, '}'); count++, column++) {
        span key;
        if (!json_pass_name(cursor, &key))
            return false;
        column = column_of_key(keys, key, column);
        if (column == FITD_NONE) {
            fitd_fail_as(cursor->run, FITD_UNUSABLE, JSON_NEW_KEY, sink->table->field, "a record has a new key");
            return false;
        }
        if (filled[column] == sink->row + 1) {
            fitd_fail_as(cursor->run, FITD_UNUSABLE, "repeated_column", sink->table->field,
                         "a record has the key \"%s\" twice; give it once", span_show(key).text);
            return locate_row(cursor, sink, begin);
        }
        filled[column] = sink->row + 1;
        if (!read_cell(cursor, sink, column))
            return false;
    }
    for (size_t column = 0; count < keys->count && column < keys->count; column++)
        if (filled[column] != sink->row + 1)
            table_put(sink, column, cell_missing(), span_of(""));
    return !fitd_failed(cursor->run);
}

/* May read many values, and then leaves the sink on the last. */
static bool read_values(json_cursor *cursor, table_sink *sink, const table_piece *piece)
{
    enum { MOST_AT_ONCE = 256 }; /* so that their cells are still in cache when they are checked */
    const table *into = sink->table;
    size_t left = piece->first_row + piece->rows - sink->row, most = left < MOST_AT_ONCE ? left : MOST_AT_ONCE;
    size_t numbers = into->source->has_lines ? 0 : read_numbers(cursor, sink, piece->column, most, DOWN_COLUMN);
    if (numbers > 0) {
        sink->row += numbers - 1;
        return true;
    }
    char first = json_peek(cursor);
    if (!into->source->by_columns && (first == '[' || first == '{'))
        return refuse_shape(cursor, sink, "a single value");
    return read_cell(cursor, sink, piece->column);
}

bool json_next_in_piece(json_cursor *cursor, const table_source *source, size_t index)
{
    const char *after_last = cursor->at;
    char next = json_peek(cursor);
    if (cursor->at == cursor->end && (index > 0 || source->has_lines))
        return false;
    if (index > 0 && source->has_lines && span_line_ends(span_between(after_last, cursor->at)) == 0)
        return json_expected(cursor, "a line end");
    if (index > 0 && !source->has_lines) {
        if (next != ',')
            return json_expected(cursor, "a comma or a closing bracket");
        cursor->at++;
        json_peek(cursor);
    }
    return json_step(cursor);
}

static bool read_item(json_cursor *cursor, table_sink *sink, const table_piece *piece, size_t *filled)
{
    const json_source *self = (const json_source *)sink->table->source;
    switch (self->shape) {
    case JSON_SHAPE_ROWS:
        return read_row(cursor, sink);
    case JSON_SHAPE_RECORDS:
        return read_record(cursor, sink, &self->keys, filled);
    case JSON_SHAPE_KEYED_VALUES:
        return json_pass_name(cursor, NULL) && read_cell(cursor, sink, piece->column);
    default:
        return read_values(cursor, sink, piece);
    }
}

fitd_status json_read_piece(const table_source *source, const table_piece *piece, table_sink *sink)
{
    json_cursor cursor = json_cursor_on(sink->run, piece->text, source->document, sink->table->field);
    size_t *filled = fitd_alloc_zero(sink->run, ((const json_source *)source)->keys.count, sizeof *filled);
    for (size_t done = 0; filled && json_next_in_piece(&cursor, source, done); done = ++sink->row - piece->first_row) {
        table_begin_row(sink, cursor.at);
        /* Only in text that is not JSON can there be more items than the outline found. */
        if (done == piece->rows ? !json_expected(&cursor, "a closing bracket")
                                : !read_item(&cursor, sink, piece, filled))
            break;
    }
    if (source->by_columns && sink->row != piece->first_row + piece->rows)
        json_expected(&cursor, "a value");
    return fitd_status_of(sink->run);
}
