/* POST /v1/table: a table in, and how the service reads it out. */
#include <math.h>

#include "api/call/call.h"
#include "table/refuse.h"

typedef struct reading {
    size_t max_rows;
    option_list row_indexes;
    const table *table;
    size_t shown;           /* how many rows the reply holds */
    table_selection wordy;  /* the columns that hold anything but numbers and missing cells */
    size_t *places;         /* for each column its place among those, or FITD_NONE */
    table_text *texts;      /* their cells */
    size_t *missing_counts; /* for each column */
    bool *used;             /* for each column */
    bool usable;            /* a fit would take the used columns as they are */
} reading;

enum { DATA, ROW_INDEX, CHECK_EVERY = 1 << 16 };

static const option OPTIONS[] = {
    {OPTION("max_rows", OPTION_COUNT, reading, max_rows), .most = OPTION_MAX_WHOLE, .elsewhere = "nrows n limit rows"},
    {OPTION("row_indexes", OPTION_COUNTS, reading, row_indexes), .most = TABLE_MAX_ROWS, .elsewhere = "row_indices"},
    {0},
};

/* Numbers that can be read in two ways count as text until an option settles them. */
static bool is_numeric(const reading *self, size_t column)
{
    const table_column *about = &self->table->about[column];
    return (self->usable && self->used[column]) || (!(about->kinds & TABLE_NOT_NUMBERS) && !about->doubt);
}

static fitd_status read_texts(fitd_run *run, reading *self)
{
    for (size_t column = 0; column < self->table->columns; column++) {
        self->places[column] = is_numeric(self, column) ? FITD_NONE : self->wordy.count++;
        if (self->places[column] != FITD_NONE)
            self->wordy.indexes[self->places[column]] = column;
    }
    return self->wordy.count ? table_texts(run, self->table, &self->wordy, &self->texts) : FITD_OK;
}

static row_cell cell_at(const reading *self, size_t row, size_t column)
{
    row_cell cell = {.number = self->table->cells[row * self->table->columns + column]};
    if (self->places[column] == FITD_NONE)
        return cell;
    table_text text = self->texts[row * self->wordy.count + self->places[column]];
    if (text.kind != TABLE_MISSING && (text.kind != TABLE_NUMBER || self->table->about[column].doubt))
        cell.text = text;
    return cell;
}

static fitd_status count_missing(fitd_run *run, reading *self)
{
    unsigned kinds = 0;
    for (size_t column = 0; column < self->table->columns; column++)
        kinds |= self->table->about[column].kinds;
    for (size_t row = 0, cells = 0; kinds != TABLE_NUMBER && row < self->table->rows; row++) {
        for (size_t column = 0; column < self->table->columns; column++) {
            if (++cells % CHECK_EVERY == 0 && fitd_check(run) != FITD_OK)
                return fitd_status_of(run);
            row_cell cell = cell_at(self, row, column);
            self->missing_counts[column] += !cell.text.bytes && isnan(cell.number);
        }
    }
    return FITD_OK;
}

/* What would stop a fit does not stop this route, whose client may yet choose other columns. */
static fitd_status soften(fitd_run *run, fitd_status status)
{
    if (status != FITD_UNUSABLE)
        return status;
    fitd_warn(run, "unusable_column", FITD_NONE, "%s", fitd_error_of(run)->detail);
    fitd_recover(run);
    return FITD_OK;
}

static fitd_status find_used(api_call *call, reading *self)
{
    fitd_status status = call_choose_inputs(call);
    if (status != FITD_OK)
        return call->shared.columns.given || call->shared.exclude.given ? status : soften(call->run, status);
    for (size_t i = 0; i < call->inputs.count; i++)
        self->used[call->inputs.indexes[i]] = true;
    status = table_check_cells(call->run, &call->table, call->inputs.indexes, call->inputs.count, TABLE_NOT_NUMBERS,
                               call->table.field);
    self->usable = status == FITD_OK;
    return soften(call->run, status);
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
            *cells++ = cell_at(self, row, column);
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
        json_put_text(out, "type", self->places[column] == FITD_NONE ? "numeric" : "text");
        json_put_flag(out, "used", self->used[column]);
        json_put_count(out, "missing", self->missing_counts[column]);
        json_end_object(out);
    }
    json_end_array(out);
}

static fitd_status examine(api_call *call, reading *self)
{
    fitd_run *run = call->run;
    size_t columns = call->table.columns;
    self->wordy.indexes = fitd_alloc(run, columns, sizeof *self->wordy.indexes);
    self->places = fitd_alloc(run, columns, sizeof *self->places);
    self->missing_counts = fitd_alloc_zero(run, columns, sizeof *self->missing_counts);
    self->used = fitd_alloc_zero(run, columns, sizeof *self->used);
    if (fitd_failed(run) || find_used(call, self) != FITD_OK || read_texts(run, self) != FITD_OK)
        return fitd_status_of(run);
    return count_missing(run, self);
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
        count_shown(call, &self) != FITD_OK || examine(call, &self) != FITD_OK)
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

const api_route table_route = {.path = "/v1/table", .shared = ROUTE_TABLE, .options = OPTIONS, .serve = serve};
