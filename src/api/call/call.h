/* One call of a route, and the steps that routes are made of. In their order:
 *
 *     call_read_options
 *     call_read_table, call_read_per_row, call_read_weights
 *     call_choose_inputs or call_match_inputs, call_read_transforms, call_take_inputs
 *     call_plan_rows, call_reserve, and the library's work
 *     call_begin_reply, the route's own members, call_end_reply
 *
 * A route returns the first status that is not FITD_OK. Once the inputs are taken, the columns in errors and warnings
 * are the matrix's, and get the table's names on their way out. */
#ifndef API_CALL_CALL_H
#define API_CALL_CALL_H

#include "api/call/route.h"
#include "format/write/json_writer.h"
#include "format/write/row_writer.h"

enum { CALL_MAX_CLAIMED = 4 };

typedef struct api_call {
    fitd_run *run;
    shared_options shared;
    table table;
    table_selection inputs;   /* the table's columns that the model takes */
    const row_writer *writer; /* the reply's format */
    output out;

    /* The rest is for the steps. */
    const api_route *route;
    api_request *request;
    api_reply *reply;
    request_body body;
    route_options options;
    uint64_t given; /* a bit for each of `options` */
    size_t claimed[CALL_MAX_CLAIMED], claimed_count;
    table_selection kept;
    table_text *kept_texts;
    bool inputs_taken;
    size_t table_warnings; /* how many of the run's warnings came before the inputs were taken */
    double *stage_ms, stage_start;
} api_call;

/* What api_serve does before and after a route, for a caller that takes the route's steps itself. The work is done in
 * `scope`, and the reply belongs to its parent. An error of the library knows only indexes among the inputs, and gets a
 * line and a name. */
fitd_status call_open(api_call *call, fitd_run *scope, const api_route *route, api_request *request, api_reply *reply);
void call_locate_failure(api_call *call);

/* Options */

/* Fills in `call->shared` and the route's own struct, which holds the defaults and is NULL if there is none. */
fitd_status call_read_options(api_call *call, void *own);

bool call_has_option(const api_call *call, const char *name);

/* The table */

fitd_status call_read_table(api_call *call);

/* Where the values of an OPTION_PER_ROW stand, for the functions of table/take.h. */
typedef struct call_column {
    const table *table; /* the call's, or one that holds the option's array; NULL if the option is absent */
    size_t column;
} call_column;

/* A column that is named here is no longer an input by default. */
fitd_status call_read_per_row(api_call *call, const char *field, option_value value, call_column *found);

/* The shared option row_weights, rescaled to effective_rows if that is given; or NULL. */
fitd_status call_read_weights(api_call *call, const double **weights);

/* Scales weights in place, so that those whose sum was `sum` have the sum `wanted`. NULL stands for ones, and gets a
 * new array. */
double *call_rescale_weights(fitd_run *run, double *weights, size_t rows, double sum, double wanted);

/* Each sets `call->inputs`: for a fit, or for a model's `count` columns, whose `names` and `levels` may be NULL. The
 * rules are those of table/choose.h. */
fitd_status call_choose_inputs(api_call *call, unsigned rules);
fitd_status call_match_inputs(api_call *call, unsigned rules, const char *const *names, const table_classes *levels,
                              size_t count);

/* The shared option transform, for each input. It is `usual` where the option is silent, and none for levels. */
fitd_status call_read_transforms(api_call *call, fitd_transform usual, const fitd_transform **transforms);

/* May free the body, so spans in options must have been read by now. */
fitd_status call_take_inputs(api_call *call, table_missing missing, fitd_table *data);

/* The work and the reply */

/* A plan with no fields yet, in the form that the client asked for. */
row_plan call_plan_rows(const api_call *call, size_t rows, row_source source, const void *context);

/* Ends the reading, and refuses at once if there is no memory for the work or the reply. `plan` may be NULL. */
fitd_status call_reserve(api_call *call, size_t work_bytes, const row_plan *plan);

/* Ends the work. Returns true if the reply is a JSON object, whose members the route may now put in `call->out`. */
bool call_begin_reply(api_call *call);

/* Writes the warnings and the per-row results; `plan` may be NULL. In JSON, the sum that the plan's source leaves in
 * its blocks becomes the member `total`, unless that is NULL. */
fitd_status call_end_reply(api_call *call, const row_plan *plan, const char *total);

/* For the steps: stops the clock of one stage of Server-Timing, and starts that of the next, if there is one. */
void call_enter_stage(api_call *call, double *stage_ms);

#endif
