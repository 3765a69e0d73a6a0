/* A call's table: reading it, finding the columns that options name, and taking the inputs from it. */
#include "api/call/call.h"
#include "fitd/gmm_parts.h"
#include "format/cell_text.h"

/* A smaller body is kept to the end, so that the library's errors can still be given a line. */
enum { LARGE_BODY = 4 << 20 };

static const table_codes *read_codes(fitd_run *run, table_references given)
{
    table_codes *codes = given.given ? fitd_alloc(run, 1, sizeof *codes) : NULL;
    if (!codes)
        return NULL;
    *codes = (table_codes){.count = given.count, .texts = given.items};
    for (size_t i = 0; i < given.count; i++)
        codes->numbers[i] = cell_read_plain(given.items[i]);
    return codes;
}

fitd_status call_read_table(api_call *call)
{
    const shared_options *shared = &call->shared;
    dialect_options options = {
        .delimiter = (char)shared->delimiter,
        .decimal_mark = (char)shared->decimal_mark,
        .skip_lines = {call_has_option(call, "skip_lines"), shared->skip_lines},
        .skip_footer = {call_has_option(call, "skip_footer"), shared->skip_footer},
        .codes = read_codes(call->run, shared->missing),
        .for_prediction = call->route->shared & ROUTE_MODEL,
    };
    if (call_has_option(call, "header"))
        options.header = shared->header ? DIALECT_HEADER_YES : DIALECT_HEADER_NO;
    return fitd_failed(call->run) ? fitd_status_of(call->run)
                                  : body_read_table(call->run, &call->body, &options, &call->table);
}

/* Text is a list of values if it looks like one and is not a column's name. */
static bool holds_values(const table *data, option_value value)
{
    if (value.is_json || sniff_is_npy(value.text))
        return true;
    for (size_t i = 0; data->names && i < data->columns; i++)
        if (span_is(value.text, data->names[i]))
            return false;
    span text = span_trim(value.text);
    return span_starts_like(text, "[") || memchr(text.bytes, ',', text.size) || memchr(text.bytes, '\n', text.size);
}

fitd_status call_read_per_row(api_call *call, const char *field, option_value value, call_column *found)
{
    fitd_run *run = call->run;
    *found = (call_column){0};
    if (!value.text.bytes)
        return FITD_OK;
    if (!holds_values(&call->table, value)) {
        found->table = &call->table;
        fitd_status status = table_find(run, &call->table, span_trim(value.text), value.sent_as, field, &found->column);
        call->claimed[call->claimed_count++] = found->column;
        return status;
    }
    table *array = fitd_alloc(run, 1, sizeof *array);
    if (!array || body_read_column(run, value.text, value.is_json, field, call->table.codes, array) != FITD_OK)
        return fitd_status_of(run);
    found->table = array;
    return table_check_length(run, array, &call->table);
}

/* Dividing by the sum first keeps each weight finite, however small they all are. */
double *call_rescale_weights(fitd_run *run, double *weights, size_t rows, double sum, double wanted)
{
    double *scaled = weights ? weights : fitd_alloc(run, rows, sizeof *scaled);
    for (size_t row = 0; scaled && row < rows; row++)
        scaled[row] = (weights ? weights[row] : 1) / sum * wanted;
    return scaled;
}

fitd_status call_read_weights(api_call *call, const double **weights)
{
    call_column found;
    double *values = NULL;
    if (call_read_per_row(call, "row_weights", call->shared.row_weights, &found) == FITD_OK && found.table)
        table_take_weights(call->run, found.table, found.column, "row_weights", &values);
    if (!fitd_failed(call->run) && call->shared.effective_rows > 0)
        values = call_rescale_weights(call->run, values, call->table.rows, fitd_gmm_weigh(values, call->table.rows).sum,
                                      call->shared.effective_rows);
    *weights = values;
    return fitd_status_of(call->run);
}

static table_choice choice_of(const api_call *call, unsigned rules)
{
    const shared_options *shared = &call->shared;
    return (table_choice){rules,         shared->columns,    shared->exclude, shared->categorical,
                          call->claimed, call->claimed_count};
}

fitd_status call_choose_inputs(api_call *call, unsigned rules)
{
    table_choice choice = choice_of(call, rules);
    return table_choose(call->run, &call->table, &choice, &call->inputs);
}

fitd_status call_match_inputs(api_call *call, unsigned rules, const char *const *names, const table_classes *levels,
                              size_t count)
{
    table_choice choice = choice_of(call, rules);
    return table_match(call->run, &call->table, &choice, names, levels, count, &call->inputs);
}

/* Applies the object form of `transform` to the inputs. */
static fitd_status transform_named(api_call *call, fitd_transform *transforms)
{
    const option_by_column *given = &call->shared.transform;
    table_selection named;
    size_t *inputs =
        fitd_alloc_zero(call->run, call->table.columns, sizeof *inputs); /* a column's input plus 1, or 0 */
    if (!inputs || table_find_all(call->run, &call->table, given->columns, "transform", &named) != FITD_OK)
        return fitd_status_of(call->run);
    for (size_t i = 0; i < call->inputs.count; i++)
        inputs[call->inputs.indexes[i]] = call->inputs.levels[i].count > 0 ? 0 : i + 1;
    for (size_t i = 0; i < named.count; i++) {
        size_t input = inputs[named.indexes[i]];
        fitd_transform wanted = given->words[given->columns.count == 1 ? 0 : i]; /* "*" names all with one word */
        if (input > 0)
            transforms[input - 1] = wanted;
        else if (wanted == FITD_TRANSFORM_LOG && named.count == given->columns.count)
            return fitd_fail_as(call->run, FITD_UNUSABLE, "invalid_option", "transform",
                                "transform asks for the log of %s, which is not a numeric input",
                                table_column_label(&call->table, named.indexes[i]).text);
    }
    return FITD_OK;
}

fitd_status call_read_transforms(api_call *call, fitd_transform usual, const fitd_transform **transforms)
{
    const option_by_column *given = &call->shared.transform;
    if (call_has_option(call, "transform") && !given->columns.given)
        usual = given->word;
    fitd_transform *each = fitd_alloc(call->run, call->inputs.count, sizeof *each);
    for (size_t i = 0; each && i < call->inputs.count; i++) {
        const table_classes *levels = &call->inputs.levels[i];
        each[i] = levels->count > 0 || levels->kind == TABLE_BOOLEAN ? FITD_TRANSFORM_NONE : usual;
    }
    *transforms = each;
    return each && given->columns.given ? transform_named(call, each) : fitd_status_of(call->run);
}

static fitd_status take_kept(api_call *call)
{
    if (!call->writer->by_rows || call->shared.keep.count == 0)
        return FITD_OK;
    fitd_status status = table_find_all(call->run, &call->table, call->shared.keep, "keep", &call->kept);
    return status == FITD_OK ? table_texts(call->run, &call->table, &call->kept, &call->kept_texts) : status;
}

fitd_status call_take_inputs(api_call *call, table_missing missing, fitd_table *data)
{
    if (take_kept(call) != FITD_OK ||
        table_take_matrix(call->run, &call->table, &call->inputs, missing, data) != FITD_OK)
        return fitd_status_of(call->run);
    call->inputs_taken = true;
    call->table_warnings = fitd_warning_count(call->run);
    if (!call->kept_texts && (call->request->body_size >= LARGE_BODY || call->body.document.size >= LARGE_BODY)) {
        fitd_free(call->body.copy);
        fitd_free(call->request->body);
        call->request->body = NULL;
    }
    return FITD_OK;
}
