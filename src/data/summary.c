/* Ranges, moments and resolutions of columns. */
#include "data/summary.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

#include "base/hash_set.h"
#include "base/random.h"
#include "base/reduce.h"

enum {
    CELLS_PER_TASK = 1 << 15,
    MAX_TASKS = 32,
    STEP_VALUES = 256,   /* distinct values from which a column's step is taken */
    STEP_ROWS = 1 << 13, /* rows looked at to find them */
    STEP_COLUMNS_PER_TASK = 8,
    UNEVEN_GAPS = 8,
    LATTICE_GAPS = 3, /* fewer values than this are point masses, and no sign of rounding */
};

/* Values closer than this, relative to their size, differ only by the rounding of some arithmetic. */
static const double SAME_VALUE = 4 * DBL_EPSILON;

static const double REPEATED = 3, MOSTLY = 0.75; /* rows that hold a value; the share of rows that hold such values */
static const double MOSTLY_USUAL = 0.6;          /* the share of gaps that are near the median one */
static const double UNEVEN = 1.55;               /* gaps of 2 and 3 are still one lattice */

/* Sums about a value of the column itself, which keeps the variance of timestamps. */
typedef struct column_sums {
    double low, high, weight, first, second;
} column_sums;

typedef struct scan {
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

static fitd_status find_origins(fitd_run *run, scan *self)
{
    const fitd_table *data = self->table->data;
    for (size_t j = 0; j < data->columns; j++) {
        size_t row = 0;
        while (row < data->rows && (isnan(fitd_row(data, row)[j]) || table_row_weight(self->table, row) == 0))
            row++;
        if (row == data->rows)
            return refuse_column(run, j, "a column has no value in any row that counts; leave it out with `exclude`");
        self->origins[j] = fitd_row(data, row)[j];
    }
    return FITD_OK;
}

static void merge_sums(size_t size, const double *part, double *total)
{
    const column_sums *from = (const column_sums *)part;
    for (column_sums *to = (column_sums *)total; to < (column_sums *)(total + size); to++, from++)
        *to = (column_sums){fmin(to->low, from->low), fmax(to->high, from->high), to->weight + from->weight,
                            to->first + from->first, to->second + from->second};
}

static fitd_status finish_column(fitd_run *run, const scan *self, size_t j)
{
    column_sums all = self->sums[j];
    double shift = all.first / all.weight;
    self->summary[j] = (column_summary){.low = all.low,
                                        .high = all.high,
                                        .mean = self->origins[j] + shift,
                                        .variance = all.second / all.weight - shift * shift,
                                        .weight = all.weight};
    if (fmax(-all.low, all.high) > FITD_MAX_MAGNITUDE || !isfinite(all.second))
        return refuse_column(run, j, "a column has values too large to compute with; rescale it");
    if (all.high > all.low && all.high - all.low < 1 / FITD_MAX_MAGNITUDE)
        return refuse_column(run, j, "a column's values differ by too little to compute with; rescale it");
    return FITD_OK;
}

/* Distinct values from all over a column, with its extremes among them, and how many rows were seen to hold each. */
typedef struct value_tally {
    size_t count;
    double values[STEP_VALUES + 2], rows[STEP_VALUES + 2];
} value_tally;

/* Whether an entry of the tally is the value that is being looked up, which waits after the last. */
static bool is_pending(const void *context, size_t item)
{
    const value_tally *tally = context;
    return tally->values[item] == tally->values[tally->count];
}

static void tally_values(const scan *self, size_t j, const hash_set *set, value_tally *tally)
{
    const fitd_table *data = self->table->data;
    memset(set->slots, 0, (set->mask + 1) * sizeof *set->slots);
    random_stream stream = random_open(0, 0, 0);
    *tally = (value_tally){.count = 2, .values = {self->summary[j].low, self->summary[j].high}};
    for (size_t i = 0, next = 0; i < data->rows && i < STEP_ROWS && tally->count < STEP_VALUES + 2; i++) {
        /* A stride that is a prime above STEP_ROWS visits every row of a short table once. */
        size_t row = next = data->rows <= STEP_ROWS ? (next + 1000003) % data->rows : random_below(&stream, data->rows);
        double x = fitd_row(data, row)[j], weight = table_row_weight(self->table, row);
        if (isnan(x) || weight == 0)
            continue;
        tally->values[tally->count] = x;
        uint32_t *slot = hash_set_slot(set, hash_doubles(set, &x, 1, 1), is_pending, tally);
        if (!*slot)
            *slot = (uint32_t)++tally->count;
        tally->rows[*slot - 1] += weight > 1 ? weight : 1;
    }
    gsl_sort2(tally->values, 1, tally->rows, 1, tally->count);
}

/* The gaps between the values that at least `least` rows hold. Sets `*commonest` to the value that most do. */
static size_t find_gaps(const value_tally *tally, double least, double *gaps, double *commonest)
{
    size_t count = 0;
    double last = NAN, most = -1;
    for (size_t i = 0; i < tally->count; i++) {
        if (tally->rows[i] < least)
            continue;
        if (tally->values[i] - last > SAME_VALUE * fabs(last))
            gaps[count++] = tally->values[i] - last;
        last = tally->values[i];
        *commonest = tally->rows[i] > most ? last : *commonest;
        most = tally->rows[i] > most ? tally->rows[i] : most;
    }
    return count;
}

/* Where most rows hold repeated values, the step is the usual gap between those. A cell filled in with a mean, or
 * inches turned into whole centimetres, would otherwise make the column seem finer than it is. */
static void measure_lattice(const value_tally *tally, column_summary *summary)
{
    double gaps[STEP_VALUES + 2], commonest = NAN, rows = 0, repeats = 0, sum = 0, usual = 0;
    for (size_t i = 0; i < tally->count; i++) {
        rows += tally->rows[i];
        repeats += tally->rows[i] >= REPEATED ? tally->rows[i] : 0;
    }
    size_t count = repeats >= MOSTLY * rows ? find_gaps(tally, REPEATED, gaps, &commonest) : 0;
    if (count < LATTICE_GAPS)
        return;
    double median = gsl_stats_select(gaps, 1, count, (count - 1) / 2);
    for (size_t i = 0; i < count; i++) {
        bool is_usual = gaps[i] < UNEVEN * median && median < UNEVEN * gaps[i];
        sum += is_usual ? gaps[i] : 0;
        usual += is_usual;
    }
    if (usual < MOSTLY_USUAL * (double)count)
        return; /* repeated values, such as doses, that lie on no lattice */
    bool even = fabs(sum / usual / median - 1) < 1e-4;
    /* On an uneven lattice the values also bunch in pairs, which a component must not be narrow enough to single
     * out. */
    summary->step = (even || count < UNEVEN_GAPS ? 1 : 2) * sum / usual;
    summary->on_lattice = even ? commonest : NAN;
}

static fitd_status measure_steps(fitd_run *scope, void *context, size_t index, void *scratch)
{
    (void)scratch;
    const scan *self = context;
    hash_set set;
    if (hash_set_make(scope, 2 * STEP_VALUES, &set) != FITD_OK)
        return fitd_status_of(scope);
    for (size_t j = fitd_block_begin(self->blocks, index); j < fitd_block_end(self->blocks, index); j++) {
        column_summary *summary = &self->summary[j];
        value_tally tally;
        double gaps[STEP_VALUES + 2];
        tally_values(self, j, &set, &tally);
        size_t count = find_gaps(&tally, 0, gaps, &summary->on_lattice);
        if (count == 0)
            continue;
        summary->step = gsl_stats_min(gaps, 1, count);
        summary->extent = (double)count * gsl_stats_select(gaps, 1, count, (count - 1) / 2);
        measure_lattice(&tally, summary);
    }
    return FITD_OK;
}

static fitd_status describe(fitd_run *run, scan *self)
{
    const fitd_table *data = self->table->data;
    self->blocks = fitd_cut(data->rows, (CELLS_PER_TASK / TILE_STEP / data->columns + 1) * TILE_STEP, MAX_TASKS);
    self->origins = fitd_alloc(run, data->columns, sizeof *self->origins);
    self->sums = fitd_alloc(run, data->columns, sizeof *self->sums);
    size_t bytes = data->columns * sizeof *self->sums;
    reduction blocks = {self->blocks.count, bytes / sizeof(double), bytes, scan_block, merge_sums, .context = self};
    if (fitd_failed(run) || find_origins(run, self) != FITD_OK || reduce(run, &blocks, (double *)self->sums) != FITD_OK)
        return fitd_status_of(run);
    for (size_t j = 0; j < data->columns; j++)
        if (finish_column(run, self, j) != FITD_OK)
            return fitd_status_of(run);
    self->blocks = fitd_cut(data->columns, STEP_COLUMNS_PER_TASK, data->columns);
    return fitd_parallel(run, self->blocks.count, 0, measure_steps, self);
}

fitd_status summarise_columns(fitd_run *run, const weighted_table *table, column_summary *summary, bool *has_missing)
{
    fitd_run scope;
    fitd_scope_open(&scope, run);
    scan self = {.table = table, .summary = summary};
    fitd_status status = describe(&scope, &self);
    *has_missing = atomic_load(&self.has_missing);
    return fitd_scope_close(&scope, status);
}
