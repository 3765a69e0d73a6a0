/* A call from its beginning to its end: its body, its route, its clocks, and the place of its failure. */
#include <stdio.h>
#include <time.h>

#include "api/call/accept.h"
#include "api/call/call.h"

const char *api_route_path(const api_route *route)
{
    return route->path;
}

bool api_route_streams(const api_route *route, const char *accept)
{
    return route->reports_progress && accept_names_events(accept);
}

void call_enter_stage(api_call *call, double *stage_ms)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    double now = 1e3 * (double)time.tv_sec + 1e-6 * (double)time.tv_nsec;
    if (call->stage_ms)
        *call->stage_ms += now - call->stage_start;
    call->stage_ms = stage_ms;
    call->stage_start = now;
}

void call_locate_failure(api_call *call)
{
    fitd_error *error = fitd_error_of(call->run);
    error->column = error->column < call->inputs.count ? call->inputs.indexes[error->column] : FITD_NONE;
    if (error->column != FITD_NONE) {
        size_t used = strlen(error->detail);
        snprintf(error->detail + used, sizeof error->detail - used, " (%s)",
                 table_column_label(&call->table, error->column).text);
    }
    size_t row = error->row;
    if (!call->request->body) /* lines are found by reading it again */
        error->row = FITD_NONE;
    table_locate(call->run, &call->table);
    error->row = row;
}

fitd_status call_open(api_call *call, fitd_run *scope, const api_route *route, api_request *request, api_reply *reply)
{
    *reply = (api_reply){0};
    *call = (api_call){.run = scope,
                       .route = route,
                       .request = request,
                       .reply = reply,
                       .out = output_open(scope, fitd_parent_of(scope))};
    call_enter_stage(call, &reply->read_ms);
    bool has_choice = (call->route->shared & ROUTE_DECIMALS) && !api_route_streams(call->route, request->accept);
    call->writer = has_choice ? accept_writer(request->accept) : &JSON_WRITER;
    span bytes = {request->body, request->body_size};
    size_t most = request->max_body ? request->max_body : SIZE_MAX;
    return request->parts
               ? body_of_parts(call->run, request->parts, request->part_count, most, &call->body)
               : body_split(call->run, request->content_type, request->content_encoding, bytes, most, &call->body);
}

/* The work has a scope of its own, so that only the reply is held while a slow client reads it. */
fitd_status api_serve(fitd_run *run, const api_route *route, api_request *request, api_reply *reply)
{
    fitd_run scope;
    fitd_scope_open(&scope, run);
    api_call call;
    fitd_status status = call_open(&call, &scope, route, request, reply);
    if (status == FITD_OK)
        status = route->serve(&call);
    if (status != FITD_OK && call.inputs_taken)
        call_locate_failure(&call);
    fitd_scope_close(&scope, status);
    fitd_free(request->body);
    request->body = NULL;
    fitd_reserve(run, 0);
    call_enter_stage(&call, NULL);
    return status;
}
