/* A call's table: reading it, finding the columns that options name, and taking the inputs from it. */
#include "api/call/call.h"

/* A smaller body is kept to the end, so that the library's errors can still be given a line. */
enum { LARGE_BODY = 4 << 20 };

fitd_status call_read_table(api_call *call)
{
    const shared_options *shared = &call->shared;
    dialect_options options = {.delimiter = (char)shared->delimiter, .decimal_mark = (char)shared->decimal_mark};
    if (call_has_option(call, "header"))
        options.header = shared->header ? DIALECT_HEADER_YES : DIALECT_HEADER_NO;
    return body_read_table(call->run, &call->body, &options, &call->table);
}

/* Text is a list of values if it looks like one and is not a column's name. */
static bool holds_values(const table *data, option_value value)
{
    if (value.is_json)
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
        fitd_status status = table_find(run, &call->table, span_trim(value.text), field, &found->column);
        call->claimed[call->claimed_count++] = found->column;
        return status;
    }
    table *array = fitd_alloc(run, 1, sizeof *array);
    if (!array || body_read_column(run, value.text, value.is_json, field, array) != FITD_OK)
        return fitd_status_of(run);
    found->table = array;
    return table_check_length(run, array, &call->table);
}

fitd_status call_read_weights(api_call *call, const double **weights)
{
    call_column found;
    double *values = NULL;
    fitd_status status = call_read_per_row(call, "row_weights", call->shared.row_weights, &found);
    if (status == FITD_OK && found.table)
        status = table_take_weights(call->run, found.table, found.column, "row_weights", &values);
    *weights = values;
    return status;
}

static table_choice choice_of(const api_call *call)
{
    return (table_choice){call->shared.columns, call->shared.exclude, call->claimed, call->claimed_count};
}

fitd_status call_choose_inputs(api_call *call)
{
    table_choice choice = choice_of(call);
    return table_choose(call->run, &call->table, &choice, &call->inputs);
}

fitd_status call_match_inputs(api_call *call, const char *const *names, size_t count)
{
    table_choice choice = choice_of(call);
    return table_match(call->run, &call->table, &choice, names, count, &call->inputs);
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
    if (!call->kept_texts && call->request->body_size >= LARGE_BODY) {
        fitd_free(call->request->body);
        call->request->body = NULL;
    }
    return FITD_OK;
}
