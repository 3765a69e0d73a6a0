/* Putting a body through every reader, and checking what must hold whatever the bytes. */
#include "fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistr.h>

#include "table/cell.h"
#include "table/choose.h"
#include "table/source.h"
#include "table/take.h"

static fitd_budget budget = {.limit = 64 << 20};

void fuzz_abort(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: %s does not hold\n", file, line, condition);
    abort();
}

static bool is_utf8(span text)
{
    return !u8_check((const uint8_t *)text.bytes, text.size);
}

/* Checks and forgets a failure, so that the next step can be tried. */
static bool succeeded(fitd_run *run, fitd_status status)
{
    require(status == fitd_status_of(run));
    require(status == FITD_OK || (fitd_error_of(run)->detail[0] && is_utf8(span_of(fitd_error_of(run)->detail)) &&
                                  is_utf8(span_of(fitd_error_of(run)->column_name))));
    fitd_recover(run);
    return status == FITD_OK;
}

void fuzz_open(fitd_run *run)
{
    fitd_run_open(run, NULL, &budget);
}

void fuzz_close(fitd_run *run)
{
    succeeded(run, fitd_status_of(run));
    for (size_t i = 0; i < fitd_warning_count(run); i++)
        require(is_utf8(span_of(fitd_warning_at(run, i)->message)));
    fitd_run_close(run);
    require(budget.used == 0);
}

/* Reading the source again must find the same cells. */
static void check_cells(fitd_run *run, const table *read)
{
    table_selection all;
    table_text *texts;
    require(read->rows > 0 && read->columns > 0);
    if (!succeeded(run,
                   table_find_all(run, read, (table_references){.count = 1, .items = &(span){"*", 1}}, "keep", &all)) ||
        !succeeded(run, table_texts(run, read, &all, &texts)))
        return;
    for (size_t column = 0; column < read->columns; column++) {
        unsigned kinds = 0;
        for (size_t row = 0; row < read->rows; row++) {
            table_text text = texts[row * read->columns + column];
            require(text.kind == cell_kind(table_cell(read, row, column)) && is_utf8(table_text_span(text)));
            kinds |= text.kind;
        }
        require(kinds == read->about[column].kinds);
        require(!read->names || is_utf8(span_of(read->names[column])));
    }
    require(table_line(run, read, read->rows - 1) >= read->rows);
}

static void use_table(fitd_run *run, table *read)
{
    check_cells(run, read);
    table_classes classes;
    double *weights;
    if (succeeded(run, table_take_classes(run, read, read->columns - 1, "target", TABLE_ALLOW_MISSING, &classes)))
        for (size_t row = 0; row < read->rows; row++)
            require(classes.labels[row] >= -1 && classes.labels[row] < (int32_t)classes.count);
    succeeded(run, table_take_weights(run, read, 0, "row_weights", &weights));

    table_selection chosen;
    fitd_table matrix;
    table_classes levels[] = {{TABLE_TEXT, 2, .texts = (const char *[]){"a", "é"}},
                              {TABLE_NUMBER, 1, .numbers = (double[]){1}}};
    table_choice choice = {.rules = (unsigned)read->source->document.size % (2 * TABLE_ALL_TEXT)};
    succeeded(run, table_match(run, read, &choice, (const char *[]){"b", "a"}, levels, 2, &chosen));
    if (succeeded(run, table_choose(run, read, &choice, &chosen)) &&
        succeeded(run, table_take_matrix(run, read, &chosen, TABLE_ALLOW_MISSING, &matrix)))
        for (size_t i = 0; i < matrix.rows * matrix.columns; i++)
            require(fabs(matrix.values[i]) <= FITD_MAX_MAGNITUDE || cell_kind(matrix.values[i]) == TABLE_MISSING);
}

static void use_field(fitd_run *run, body_field field)
{
    table column;
    size_t count;
    span *items, json = field.value;
    json_member *members;
    json_numbers numbers;
    const char *text;
    require(is_utf8(field.name) && (is_utf8(field.value) || sniff_is_npy(field.value)));
    if (succeeded(run, body_read_column(run, field.value, field.is_json, "target", NULL, &column)))
        use_table(run, &column);
    if (sniff_is_npy(field.value))
        return;
    succeeded(run, delimited_split_list(run, field.value, "columns", &items, &count));
    if (!succeeded(run, json_check(run, &json, "model"))) {
        require(!field.is_json);
        return;
    }
    succeeded(run, json_members(run, json, "model", 100, &members, &count));
    succeeded(run, json_elements(run, json, "model", 100, &items, &count));
    succeeded(run, json_read_numbers(run, json, "model", &numbers));
    succeeded(run, json_string(run, json, "model", &text));
}

void fuzz_read_body(const char *content_type, span bytes, dialect_options options)
{
    enum { MOST_UNPACKED = 1 << 16 };
    fitd_run run;
    fuzz_open(&run);
    request_body body;
    table read;
    bool split = succeeded(&run, body_split(&run, content_type, NULL, bytes, MOST_UNPACKED, &body));
    for (size_t i = 0; split && i < body.field_count; i++)
        use_field(&run, body.fields[i]);
    bool has_table = split && succeeded(&run, body_read_table(&run, &body, &options, &read));
    if (has_table)
        use_table(&run, &read);
    /* The quick passes must accept nothing that the plain grammar refuses. */
    if (has_table && body.format == FILE_JSON)
        require(json_check(&run, &body.document, NULL) == FITD_OK);
    fuzz_close(&run);
}
