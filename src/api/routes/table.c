/* POST /v1/table: a table in, and how the service reads it out. */
#include "api/call/call.h"
#include "api/routes/gmm_fit.h"
#include "table/cell.h"
#include "table/preview.h"

typedef struct reading {
    size_t max_rows;
    option_list row_indexes;
    const table *table;
    size_t shown;  /* how many rows the reply holds */
    bool *used;    /* for each column: whether a mixture would choose it */
    bool *numeric; /* and whether it could take its cells as the numbers that they are */
    table_preview preview;
} reading;

enum { DATA, ROW_INDEX };

static const option OPTIONS[] = {
    {OPTION("max_rows", OPTION_COUNT, reading, max_rows), .about = "the most rows to return, spread over the table",
     .most = OPTION_MAX_WHOLE, .elsewhere = "nrows n limit rows"},
    {OPTION("row_indexes", OPTION_COUNTS, reading, row_indexes), .about = "the rows to return, counted from 0",
     .most = TABLE_MAX_ROWS, .elsewhere = "row_indices"},
    {0},
};

/* Turns the error that would stop a fit into a warning, since this route's client may yet choose other columns. */
static void soften(fitd_run *run)
{
    if (fitd_status_of(run) != FITD_UNUSABLE)
        return;
    fitd_warn(run, "unusable_column", FITD_NONE, "%s", fitd_error_of(run)->detail);
    fitd_recover(run);
}

static fitd_status find_used(api_call *call, reading *self)
{
    fitd_run *run = call->run;
    const table_selection *inputs = &call->inputs;
    self->used = fitd_alloc_zero(run, call->table.columns, sizeof *self->used);
    self->numeric = fitd_alloc_zero(run, call->table.columns, sizeof *self->numeric);
    if (fitd_failed(run) || call_choose_inputs(call, GMM_INPUT_RULES) != FITD_OK) {
        if (!call->shared.columns.given && !call->shared.exclude.given)
            soften(run);
        return fitd_status_of(run);
    }
    bool usable = table_check_inputs(run, &call->table, inputs, TABLE_ALLOW_MISSING) == FITD_OK;
    for (size_t i = 0; i < inputs->count; i++) {
        self->used[inputs->indexes[i]] = true;
        self->numeric[inputs->indexes[i]] = usable && inputs->levels[i].kind == TABLE_NUMBER;
    }
    soften(run);
    return fitd_status_of(run);
}

/* Unless the client named them, one row from each of `shown` equal stretches. Its place there follows the golden ratio,
 * since a fixed place would pick a single group from a table whose groups take turns. */
static size_t shown_row(const reading *self, size_t index)
{
    if (self->row_indexes.length > 0)
        return self->row_indexes.counts[index];
    size_t rows = self->table->rows;
    size_t begin = index * rows / self->shown, end = (index + 1) * rows / self->shown;
    uint32_t fraction = (uint32_t)index * 0x9E3779B9u;
    return begin + (size_t)((uint64_t)fraction * (end - begin) >> 32);
}

static fitd_status copy_block(fitd_run *scope, const void *context, row_block *block)
{
    (void)scope;
    const reading *self = context;
    row_cell *cells = block->values[DATA];
    int32_t *indexes = block->values[ROW_INDEX];
    for (size_t i = block->begin; i < block->end; i++) {
        size_t row = shown_row(self, i);
        if (indexes)
            *indexes++ = (int32_t)row;
        for (size_t column = 0; column < self->table->columns; column++)
            *cells++ =
                (row_cell){table_preview_text(&self->preview, row, column), table_cell(self->table, row, column)};
    }
    return FITD_OK;
}

static void put_columns(output *out, const reading *self)
{
    json_begin_array(out, "columns");
    for (size_t column = 0; column < self->table->columns; column++) {
        json_begin_object(out, NULL);
        json_put_text(out, "name", self->table->names ? self->table->names[column] : NULL);
        json_put_count(out, "index", column);
        json_put_text(out, "type", self->preview.places[column] == FITD_NONE ? "numeric" : "text");
        json_put_flag(out, "used", self->used[column]);
        json_put_count(out, "missing", self->preview.missing_counts[column]);
        json_end_object(out);
    }
    json_end_array(out);
}

static fitd_status count_shown(api_call *call, reading *self)
{
    size_t rows = call->table.rows;
    option_list named = self->row_indexes;
    if (named.length > 0 && call_has_option(call, "max_rows"))
        return fitd_fail_as(call->run, FITD_UNUSABLE, "invalid_option", "row_indexes",
                            "row_indexes and max_rows both choose the rows; give one of them");
    for (size_t i = 0; i < named.length; i++)
        if (named.counts[i] >= rows)
            return fitd_fail_as(call->run, FITD_UNUSABLE, "invalid_option", "row_indexes",
                                "row_indexes holds %zu, and the table's rows are 0 to %zu", named.counts[i], rows - 1);
    self->shown = named.length > 0 ? named.length : self->max_rows < rows ? self->max_rows : rows;
    return FITD_OK;
}

static fitd_status serve(api_call *call)
{
    reading self = {.max_rows = SIZE_MAX, .table = &call->table};
    if (call_read_options(call, &self) != FITD_OK || call_read_table(call) != FITD_OK ||
        count_shown(call, &self) != FITD_OK || find_used(call, &self) != FITD_OK ||
        table_preview_open(call->run, &call->table, self.numeric, &self.preview) != FITD_OK)
        return fitd_status_of(call->run);

    row_plan plan = call_plan_rows(call, self.shown, copy_block, &self);
    row_add(&plan, (row_field){.member = "data", .type = ROW_CELLS, .width = call->table.columns});
    if (call_has_option(call, "max_rows") || self.row_indexes.length > 0)
        row_add(&plan, (row_field){.member = "row_indexes", .type = ROW_INDEXES});
    if (call_reserve(call, 0, &plan) != FITD_OK)
        return fitd_status_of(call->run);
    call_begin_reply(call);
    json_put_count(&call->out, "rows", call->table.rows);
    put_columns(&call->out, &self);
    return call_end_reply(call, &plan, NULL);
}

const api_route table_route = {
    .path = "/v1/table", .about = "show how a file is read", .shared = ROUTE_TABLE, .options = OPTIONS, .serve = serve};
