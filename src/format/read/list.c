/* The comma-separated lists of a query string or a form. */
#include "format/cell_text.h"
#include "format/fields.h"
#include "format/read/delimited.h"

typedef struct list_source {
    table_source base;
    table_piece piece;
} list_source;

typedef struct list_walk {
    field_scanner scanner;
    const char *field;
    size_t count;
} list_walk;

static list_walk open_list(fitd_run *run, span text, const char *field)
{
    return (list_walk){fields_open(run, span_trim(text), ','), field, 0};
}

/* False at the end or on failure, and then the walk is closed. */
static bool next_item(list_walk *walk, span *item)
{
    enum { ITEMS_BETWEEN_CHECKS = 1 << 14 };
    field_scanner *scanner = &walk->scanner;
    text_field field;
    bool ended = scanner->at == scanner->end && (walk->count == 0 || scanner->line_ended);
    if (!ended && !fitd_failed(scanner->run) && fields_next(scanner, &field) == FIELD_READ &&
        (++walk->count % ITEMS_BETWEEN_CHECKS != 0 || fitd_check(scanner->run) == FITD_OK)) {
        *item = field.text;
        return true;
    }
    if (!ended)
        fitd_fail(scanner->run, FITD_UNUSABLE, walk->field,
                  "%s has a quote without its pair at `%s`; end a quoted item with a quote, and double each within it",
                  walk->field, span_show(span_between(scanner->at, scanner->end)).text);
    fields_close(scanner);
    return false;
}

static size_t count_items(fitd_run *run, span text, const char *field)
{
    list_walk walk = open_list(run, text, field);
    for (span item; next_item(&walk, &item);)
        continue;
    return walk.count;
}

fitd_status delimited_split_list(fitd_run *run, span text, const char *field, span **items, size_t *count)
{
    *count = count_items(run, text, field);
    *items = fitd_alloc(run, *count, sizeof **items);
    list_walk walk = open_list(run, text, field);
    for (span item; *items && next_item(&walk, &item);)
        (*items)[walk.count - 1] = span_within(item, text) ? item : (span){span_copy(run, item), item.size};
    return fitd_status_of(run);
}

static fitd_status read_list(const table_source *source, const table_piece *piece, table_sink *sink)
{
    (void)source;
    list_walk walk = open_list(sink->run, piece->text, sink->table->field);
    for (span item; next_item(&walk, &item); sink->row++)
        table_put(sink, 0, cell_read_plain(item), item);
    return fitd_status_of(sink->run);
}

fitd_status delimited_read_list(fitd_run *run, span text, const char *field, const table_codes *codes, table *result)
{
    *result = (table){.field = field, .columns = 1, .codes = codes};
    list_source *self = fitd_alloc(run, 1, sizeof *self);
    size_t rows = count_items(run, text, field);
    if (!self || fitd_failed(run))
        return fitd_status_of(run);
    if (rows == 0)
        return fitd_fail_as(run, FITD_UNUSABLE, "empty_table", field, "%s is empty; give a value for each row", field);
    self->piece = (table_piece){.text = text, .rows = rows};
    self->base = (table_source){.read = read_list, .document = text, .piece_count = 1, .pieces = &self->piece};
    return table_fill(run, result, &self->base);
}
