/* A row source over a table in this process's memory. One that lies in parts is left to split.c. */
#include "gmm/em/source.h"

#include <math.h>

#include "data/locality.h"
#include "gmm/em/split.h"

fitd_status source_describe(fitd_run *run, const weighted_table *table, column_summary *summary, row_source *self)
{
    *self = (row_source){.table = *table};
    return table->parts ? split_describe(run, table, summary)
                        : summarise_columns(run, table, summary, &self->has_missing);
}

row_source source_of_table(const weighted_table *table, bool has_missing)
{
    return (row_source){.table = *table, .has_missing = has_missing};
}

static fitd_status load_parts(fitd_run *run, row_source *self, const size_t *columns, size_t count)
{
    split_sizes sizes;
    fitd_status status = split_load(run, &self->table, columns, count, &sizes);
    *self = (row_source){
        sizes.count,          sizes.complete, sizes.total_weight, self->table, .allows_float32 = sizes.allows_float32,
        .rows.columns = count};
    return status;
}

static void take_sizes(row_source *self)
{
    self->count = self->rows.count;
    self->complete = self->rows.complete;
    self->total_weight = self->rows.total_weight;
}

fitd_status source_load(fitd_run *run, row_source *self, const size_t *columns, size_t count)
{
    if (source_is_split(self))
        return load_parts(run, self, columns, count);
    tiles_free(&self->rows);
    tiles_build(run, &self->table, self->has_missing, columns, count, &self->rows);
    take_sizes(self);
    return fitd_status_of(run);
}

void source_take_widths(fitd_run *run, row_source *self, size_t column, const value_facts *facts)
{
    if (source_is_split(self)) {
        split_take_widths(run, self, column, facts);
        return;
    }
    for (size_t row = 0; row < self->count; row++) {
        double *cell = tiles_row(&self->rows, row) + column * TILE_ROWS,
               width = isnan(*cell) ? 0 : values_width(facts, *cell);
        *cell = width * width / 12;
    }
}

bool source_sort(fitd_run *run, row_source *self, const column_summary *summary, size_t columns)
{
    tiles sorted;
    if (source_is_split(self) || !float32_reads(&self->rows) ||
        locality_sort(run, &self->rows, summary, columns, FLOAT32_ROWS, &sorted) != FITD_OK)
        return false;
    tiles_free(&self->rows);
    self->rows = sorted;
    return true;
}

row_source source_of_tiles(const tiles *rows)
{
    row_source self = {.rows = *rows};
    take_sizes(&self);
    return self;
}

fitd_status source_count_distinct(fitd_run *run, const row_source *self, size_t enough, size_t *distinct)
{
    return source_is_split(self) ? split_count_distinct(run, self, enough, distinct)
                                 : tiles_count_distinct(run, &self->rows, enough, distinct, NULL);
}

double source_residual_squares(fitd_run *run, const row_source *self, size_t column, double level, const double *slopes,
                               size_t count, const column_summary *summary, bool *lacks_inputs)
{
    if (source_is_split(self))
        return split_residual_squares(run, self, column, level, slopes, count, summary, lacks_inputs);
    const fitd_table *data = self->table.data;
    double squares = 0;
    for (size_t row = 0; row < data->rows; row++) {
        const double *cells = fitd_row(data, row);
        double weight = table_row_weight(&self->table, row), residual = cells[column] - level;
        if (weight == 0 || isnan(residual))
            continue;
        for (size_t j = 0; j < count; j++)
            residual -= slopes[j] != 0 ? slopes[j] * (cells[j] - summary[j].mean) : 0;
        *lacks_inputs |= isnan(residual) != 0;
        squares += isnan(residual) ? 0 : weight * residual * residual;
    }
    return squares;
}

fitd_status source_sample(fitd_run *run, const row_source *self, const subsample_plan *plan, tiles *sample)
{
    if (source_is_split(self))
        return split_sample(run, self, plan, sample);
    *sample = self->rows;
    return plan ? subsample_draw(run, &self->rows, plan, sample) : FITD_OK;
}

fitd_status source_reduce(fitd_run *run, const row_source *self, const pass_request *request, statistics *result)
{
    return source_is_split(self) ? split_reduce(run, self, request, false, result)
                                 : pass_over(run, &self->rows, request, result);
}

fitd_status source_reduce_complete(fitd_run *run, const row_source *self, const pass_request *request,
                                   statistics *result)
{
    if (source_is_split(self))
        return split_reduce(run, self, request, true, result);
    tiles complete = self->rows; /* they come first */
    complete.count = complete.complete;
    complete.labels = NULL;
    return pass_over(run, &complete, request, result);
}

bool source_allows_float32(const row_source *self)
{

    return source_is_split(self) ? self->allows_float32 : float32_reads(&self->rows);
}
