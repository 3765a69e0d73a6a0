/* The ranges and moments of columns, over all rows. */
#include "data/summary.h"

#include <math.h>
#include <string.h>

#include "base/reduce.h"

enum {
    CELLS_PER_TASK = 1 << 15,
    MAX_TASKS = 32,
    COLUMNS_PER_TASK = 8,
};

/* Sums about a value of the column itself, which keeps the variance of timestamps. */
typedef struct column_sums {
    double low, high, weight, first, second;
} column_sums;

typedef struct scan {
    fitd_run *owner;
    const weighted_table *table;
    fitd_blocks blocks;
    double *origins;
    column_sums *sums; /* for each column */
    atomic_bool has_missing;
    column_summary *summary;
} scan;

static fitd_status scan_block(fitd_run *scope, void *context, size_t index, void *scratch, double *part)
{
    (void)scope;
    scan *self = context;
    size_t d = self->table->data->columns, end = fitd_block_end(self->blocks, index);
    column_sums *sums = scratch;
    bool has_missing = false;
    for (size_t j = 0; j < d; j++)
        sums[j] = (column_sums){.low = INFINITY, .high = -INFINITY};
    /* A few rows at a time and column by column, so that the sums stay in registers and the rows in the cache. */
    for (size_t first = fitd_block_begin(self->blocks, index); first < end; first += TILE_STEP) {
        for (size_t j = 0; j < d; j++) {
            column_sums own = sums[j];
            for (size_t row = first; row < end && row < first + TILE_STEP; row++) {
                double x = fitd_row(self->table->data, row)[j], weight = table_row_weight(self->table, row);
                if (isnan(x) || weight == 0) {
                    has_missing |= weight != 0;
                    continue;
                }
                double t = x - self->origins[j];
                own.low = own.low < x ? own.low : x;
                own.high = own.high > x ? own.high : x;
                own.weight += weight;
                own.first += weight * t;
                own.second += weight * t * t;
            }
            sums[j] = own;
        }
    }
    memcpy(part, sums, d * sizeof *sums);
    if (has_missing)
        atomic_store(&self->has_missing, true);
    return FITD_OK;
}

static fitd_status refuse_column(fitd_run *run, size_t column, const char *why)
{
    fitd_fail(run, FITD_UNUSABLE, "data", "%s", why);
    return fitd_locate(run, FITD_NONE, FITD_NONE, column);
}

static void find_origins(scan *self)
{
    const fitd_table *data = self->table->data;
    for (size_t j = 0; j < data->columns; j++) {
        size_t row = 0;
        while (row < data->rows && (isnan(fitd_row(data, row)[j]) || table_row_weight(self->table, row) == 0))
            row++;
        self->origins[j] = row < data->rows ? fitd_row(data, row)[j] : 0;
    }
}

static void merge_sums(size_t size, const double *part, double *total)
{
    const column_sums *from = (const column_sums *)part;
    for (column_sums *to = (column_sums *)total; to < (column_sums *)(total + size); to++, from++)
        *to = (column_sums){fmin(to->low, from->low), fmax(to->high, from->high), to->weight + from->weight,
                            to->first + from->first, to->second + from->second};
}

static void finish_column(const scan *self, size_t j)
{
    column_sums all = self->sums[j];
    double shift = all.first / all.weight;
    self->summary[j] = (column_summary){.low = all.low,
                                        .high = all.high,
                                        .mean = self->origins[j] + shift,
                                        .variance = all.second / all.weight - shift * shift,
                                        .weight = all.weight};
}

/* Chan, Golub and LeVeque's update. */
void summary_merge(const column_summary *part, column_summary *total)
{
    if (part->weight == 0 || total->weight == 0) {
        *total = part->weight == 0 ? *total : *part;
        return;
    }
    double weight = total->weight + part->weight, old_share = total->weight / weight, share = part->weight / weight,
           apart = part->mean - total->mean;
    *total = (column_summary){.low = fmin(total->low, part->low),
                              .high = fmax(total->high, part->high),
                              .mean = total->mean + share * apart,
                              .variance = old_share * total->variance + share * part->variance +
                                          old_share * share * apart * apart,
                              .weight = weight};
}

fitd_status summary_check(fitd_run *run, const column_summary *summary, size_t columns)
{
    for (size_t j = 0; j < columns; j++) {
        const column_summary *own = &summary[j];
        if (own->weight == 0)
            return refuse_column(run, j, "a column has no value in any row that counts; leave it out with `exclude`");
        if (fmax(-own->low, own->high) > FITD_MAX_MAGNITUDE || !isfinite(own->variance))
            return refuse_column(run, j, "a column has values too large to compute with; rescale it");
        if (own->high > own->low && own->high - own->low < 1 / FITD_MAX_MAGNITUDE)
            return refuse_column(run, j, "a column's values differ by too little to compute with; rescale it");
    }
    return FITD_OK;
}

static fitd_status study_block(fitd_run *scope, void *context, size_t index, void *unused)
{
    (void)unused;
    const scan *self = context;
    value_tally tally;
    tally_make(scope, self->table->data->rows, &tally);
    for (size_t j = fitd_block_begin(self->blocks, index);
         j < fitd_block_end(self->blocks, index) && !fitd_failed(scope); j++) {
        column_summary *summary = &self->summary[j];
        if (fitd_levels(self->table->data, j) == 0 &&
            tally_column(scope, self->table, j, summary->low, summary->high, &tally) == FITD_OK &&
            values_study(scope, &tally, &summary->values) == FITD_OK)
            fitd_keep(self->owner, summary->values.lattice);
    }
    return fitd_status_of(scope);
}

static fitd_status measure(fitd_run *run, scan *self)
{
    const fitd_table *data = self->table->data;
    self->blocks = fitd_cut(data->rows, (CELLS_PER_TASK / TILE_STEP / data->columns + 1) * TILE_STEP, MAX_TASKS);
    self->origins = fitd_alloc(run, data->columns, sizeof *self->origins);
    self->sums = fitd_alloc(run, data->columns, sizeof *self->sums);
    size_t bytes = data->columns * sizeof *self->sums;
    reduction blocks = {self->blocks.count, bytes / sizeof(double), bytes, scan_block, merge_sums, .context = self};
    if (fitd_failed(run))
        return fitd_status_of(run);
    find_origins(self);
    if (reduce(run, &blocks, (double *)self->sums) != FITD_OK)
        return fitd_status_of(run);
    for (size_t j = 0; j < data->columns; j++)
        finish_column(self, j);
    return FITD_OK;
}

fitd_status summary_measure(fitd_run *run, const weighted_table *table, column_summary *summary, bool *has_missing)
{
    fitd_run scope;
    fitd_scope_open(&scope, run);
    scan self = {.table = table, .summary = summary};
    fitd_status status = measure(&scope, &self);
    *has_missing = atomic_load(&self.has_missing);
    return fitd_scope_close(&scope, status);
}

fitd_status summarise_columns(fitd_run *run, const weighted_table *table, column_summary *summary, bool *has_missing)
{
    size_t columns = table->data->columns;
    if (summary_measure(run, table, summary, has_missing) != FITD_OK || summary_check(run, summary, columns) != FITD_OK)
        return fitd_status_of(run);
    scan self = {
        .owner = run, .table = table, .blocks = fitd_cut(columns, COLUMNS_PER_TASK, columns), .summary = summary};
    return fitd_parallel(run, self.blocks.count, 0, study_block, &self);
}
