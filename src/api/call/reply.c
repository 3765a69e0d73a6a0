/* A call's reply: the memory that it will need, its warnings and its per-row results. */
#include <math.h>
#include <stdio.h>

#include "api/call/call.h"
#include "format/number_text.h"

row_plan call_plan_rows(const api_call *call, size_t rows, row_source source, const void *context)
{
    return (row_plan){
        .rows = rows,
        .source = source,
        .context = context,
        .writer = call->writer,
        .decimals = call_has_option(call, "decimals") ? (int)call->shared.decimals : NUMBER_EXACT,
        .style = call->kept.count > 0 ? call->table.style : (table_style){0},
        .kept = call->kept,
        .kept_texts = call->kept_texts,
    };
}

static bool prints_anything(const row_plan *plan)
{
    bool any = plan->kept.count > 0;
    for (size_t f = 0; f < plan->field_count; f++)
        any |= plan->fields[f].member != NULL;
    return any;
}

fitd_status call_reserve(api_call *call, size_t work_bytes, const row_plan *plan)
{
    if (!call->writer->has_members && plan && !prints_anything(plan))
        return fitd_fail_as(call->run, FITD_UNUSABLE, "invalid_option", "include",
                            "a CSV reply holds only per-row results, and include names none; add one, or ask for JSON");
    call_enter_stage(call, &call->reply->fit_ms);
    size_t reply_bytes = plan ? row_estimate(plan) : 0;
    /* The work's scratch is freed before the reply is written. */
    return fitd_reserve(call->run, work_bytes > reply_bytes ? work_bytes : reply_bytes);
}

bool call_begin_reply(api_call *call)
{
    call_enter_stage(call, &call->reply->write_ms);
    call->reply->content_type = call->writer->content_type;
    if (call->writer->has_members)
        json_begin_object(&call->out, NULL);
    return call->writer->has_members;
}

static void put_warning(api_call *call, const fitd_warning *warning, bool of_matrix)
{
    output *out = &call->out;
    size_t column = warning->column;
    if (of_matrix && column != FITD_NONE)
        column = call->inputs.indexes[column];
    char message[sizeof(table_label) + FITD_TEXT_SIZE + 64];
    int size = column == FITD_NONE ? snprintf(message, sizeof message, "%s", warning->message)
                                   : snprintf(message, sizeof message, "%s %s",
                                              table_column_label(&call->table, column).text, warning->message);
    if (warning->more)
        snprintf(message + size, sizeof message - (size_t)size, " (and %zu more like it)", warning->more);

    json_begin_object(out, NULL);
    json_put_text(out, "code", warning->code);
    json_put_text(out, "message", message);
    if (column != FITD_NONE && call->table.names && *call->table.names[column])
        json_put_text(out, "column", call->table.names[column]);
    else if (column != FITD_NONE)
        json_put_count(out, "column", column);
    json_end_object(out);
}

static void put_warnings(api_call *call)
{
    json_begin_array(&call->out, "warnings");
    for (size_t i = 0; i < fitd_warning_count(call->run); i++)
        put_warning(call, fitd_warning_at(call->run, i), call->inputs_taken && i >= call->table_warnings);
    json_end_array(&call->out);
}

/* Each code once, for the header. */
static void list_warning_codes(const fitd_run *run, char text[FITD_TEXT_SIZE])
{
    for (size_t i = 0, used = 0; i < fitd_warning_count(run) && used < FITD_TEXT_SIZE; i++) {
        size_t first = 0;
        while (strcmp(fitd_warning_at(run, first)->code, fitd_warning_at(run, i)->code) != 0)
            first++;
        if (first == i)
            used += (size_t)snprintf(text + used, FITD_TEXT_SIZE - used, "%s%s", i ? ", " : "",
                                     fitd_warning_at(run, i)->code);
    }
}

fitd_status call_end_reply(api_call *call, const row_plan *plan, const char *total)
{
    output *out = &call->out;
    if (call->writer->has_members)
        put_warnings(call);
    else
        list_warning_codes(call->run, call->reply->warnings);
    row_pieces rows = {0};
    if (plan && (call->writer->by_rows || plan->field_count > 0) && row_write(out, plan, &rows) != FITD_OK)
        return fitd_status_of(call->run);
    if (call->writer->has_members) {
        if (total && !isfinite(rows.total))
            return fitd_fail(call->run, FITD_UNUSABLE, "data",
                             "the rows are so far from the model that %s is too large to compute; check their units",
                             total);
        if (total)
            json_put_number(out, total, rows.total);
        json_end_object(out);
    }
    if (call->writer->wrap)
        call->writer->wrap(out, &rows);
    fitd_status status = output_finish(out);
    call->reply->pieces = out->pieces;
    call->reply->piece_count = out->piece_count;
    return status;
}
