/* Ranges, moments and resolutions of columns, and the count of distinct rows. */
#include "gmm/problem/columns.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

#include "base/random.h"

enum {
    CELLS_PER_TASK = 1 << 15,
    MAX_TASKS = 32,
    STEP_VALUES = 256,   /* distinct values from which a column's step is taken */
    STEP_SLOTS = 1024,   /* of the set that collects them */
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
    const gmm_table *table;
    fitd_blocks blocks;
    double *origins;
    column_sums *sums; /* for each block and column */
    atomic_bool has_holes;
    column_facts *facts;
} scan;

static fitd_status scan_block(fitd_run *scope, void *context, size_t index, void *scratch)
{
    (void)scope;
    scan *self = context;
    size_t d = self->table->data->columns, end = fitd_block_end(self->blocks, index);
    column_sums *sums = scratch;
    bool holes = false;
    for (size_t j = 0; j < d; j++)
        sums[j] = (column_sums){.low = INFINITY, .high = -INFINITY};
    /* A few rows at a time and column by column, so that the sums stay in registers and the rows in the cache. */
    for (size_t first = fitd_block_begin(self->blocks, index); first < end; first += TILE_STEP) {
        for (size_t j = 0; j < d; j++) {
            column_sums own = sums[j];
            for (size_t row = first; row < end && row < first + TILE_STEP; row++) {
                double x = fitd_row(self->table->data, row)[j], weight = rows_table_weight(self->table, row);
                if (isnan(x) || weight == 0) {
                    holes |= weight != 0;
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
    memcpy(self->sums + index * d, sums, d * sizeof *sums);
    if (holes)
        atomic_store(&self->has_holes, true);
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
        while (row < data->rows && (isnan(fitd_row(data, row)[j]) || rows_table_weight(self->table, row) == 0))
            row++;
        if (row == data->rows)
            return refuse_column(run, j, "a column has no value in any row that counts; leave it out with `exclude`");
        self->origins[j] = fitd_row(data, row)[j];
    }
    return FITD_OK;
}

static fitd_status merge_column(fitd_run *run, const scan *self, size_t j)
{
    column_sums all = self->sums[j];
    for (size_t block = 1; block < self->blocks.count; block++) {
        const column_sums *part = &self->sums[block * self->table->data->columns + j];
        all = (column_sums){fmin(all.low, part->low), fmax(all.high, part->high), all.weight + part->weight,
                            all.first + part->first, all.second + part->second};
    }
    double shift = all.first / all.weight;
    self->facts[j] = (column_facts){.low = all.low,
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

static uint64_t bits_of(double x)
{
    uint64_t bits;
    x = isnan(x) ? NAN : x + 0.0; /* one NaN, and one zero */
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

/* The slot of a hash, or the empty one for it, in an open set of `slots` slots, a power of two. */
static size_t set_slot(const uint64_t *set, size_t slots, uint64_t hash)
{
    size_t slot = (hash >> 32) & (slots - 1);
    while (set[slot] && set[slot] != hash)
        slot = (slot + 1) & (slots - 1);
    return slot;
}

/* Distinct values from all over a column, with its extremes among them, and how many rows were seen to hold each. */
typedef struct value_tally {
    size_t count;
    double values[STEP_VALUES + 2], rows[STEP_VALUES + 2];
} value_tally;

static void tally_values(const scan *self, size_t j, value_tally *tally)
{
    const fitd_table *data = self->table->data;
    uint64_t set[STEP_SLOTS] = {0};
    uint16_t places[STEP_SLOTS];
    random_stream stream = random_open(0, 0, 0);
    *tally = (value_tally){.count = 2, .values = {self->facts[j].low, self->facts[j].high}};
    for (size_t i = 0, next = 0; i < data->rows && i < STEP_ROWS && tally->count < STEP_VALUES + 2; i++) {
        /* A stride that is a prime above STEP_ROWS visits every row of a short table once. */
        size_t row = next = data->rows <= STEP_ROWS ? (next + 1000003) % data->rows : random_below(&stream, data->rows);
        double x = fitd_row(data, row)[j], weight = rows_table_weight(self->table, row);
        if (isnan(x) || weight == 0)
            continue;
        uint64_t hash = random_mix(bits_of(x)) | 1;
        size_t slot = set_slot(set, STEP_SLOTS, hash);
        if (!set[slot]) {
            set[slot] = hash;
            places[slot] = (uint16_t)tally->count;
            tally->values[tally->count++] = x;
        }
        tally->rows[places[slot]] += weight > 1 ? weight : 1;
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
static void measure_lattice(const value_tally *tally, column_facts *facts)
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
    facts->step = (even || count < UNEVEN_GAPS ? 1 : 2) * sum / usual;
    facts->on_lattice = even ? commonest : NAN;
}

static fitd_status measure_steps(fitd_run *scope, void *context, size_t index, void *scratch)
{
    (void)scope, (void)scratch;
    const scan *self = context;
    for (size_t j = fitd_block_begin(self->blocks, index); j < fitd_block_end(self->blocks, index); j++) {
        column_facts *facts = &self->facts[j];
        value_tally tally;
        double gaps[STEP_VALUES + 2];
        tally_values(self, j, &tally);
        size_t count = find_gaps(&tally, 0, gaps, &facts->on_lattice);
        if (count == 0)
            continue;
        facts->step = gsl_stats_min(gaps, 1, count);
        facts->extent = (double)count * gsl_stats_select(gaps, 1, count, (count - 1) / 2);
        measure_lattice(&tally, facts);
    }
    return FITD_OK;
}

static fitd_status describe(fitd_run *run, scan *self)
{
    const fitd_table *data = self->table->data;
    self->blocks = fitd_cut(data->rows, (CELLS_PER_TASK / TILE_STEP / data->columns + 1) * TILE_STEP, MAX_TASKS);
    self->origins = fitd_alloc(run, data->columns, sizeof *self->origins);
    self->sums = fitd_alloc(run, self->blocks.count * data->columns, sizeof *self->sums);
    if (fitd_failed(run) || find_origins(run, self) != FITD_OK ||
        fitd_parallel(run, self->blocks.count, data->columns * sizeof *self->sums, scan_block, self) != FITD_OK)
        return fitd_status_of(run);
    for (size_t j = 0; j < data->columns; j++)
        if (merge_column(run, self, j) != FITD_OK)
            return fitd_status_of(run);
    self->blocks = fitd_cut(data->columns, STEP_COLUMNS_PER_TASK, data->columns);
    return fitd_parallel(run, self->blocks.count, 0, measure_steps, self);
}

fitd_status columns_describe(fitd_run *run, const gmm_table *table, column_facts *facts, bool *has_holes)
{
    fitd_run scope;
    fitd_scope_open(&scope, run);
    scan self = {.table = table, .facts = facts};
    fitd_status status = describe(&scope, &self);
    *has_holes = atomic_load(&self.has_holes);
    return fitd_scope_close(&scope, status);
}

fitd_status columns_count_distinct(fitd_run *run, const gmm_rows *rows, size_t enough, size_t *distinct)
{
    size_t slots = 16;
    while (slots < 2 * enough)
        slots *= 2;
    uint64_t *set = fitd_alloc_zero(run, slots, sizeof *set);
    *distinct = 0;
    for (size_t row = 0; set && row < rows->count && *distinct < enough; row++) {
        if (row % TILE_ROWS == 0 && fitd_check(run) != FITD_OK)
            break;
        const double *cells = rows_at(rows, row);
        uint64_t hash = 0;
        bool known = false;
        for (size_t j = 0; j < rows->columns; j++) {
            hash = random_mix(hash + bits_of(cells[j * TILE_ROWS]) + 1);
            known |= !isnan(cells[j * TILE_ROWS]);
        }
        size_t slot = set_slot(set, slots, hash | 1);
        if (known && !set[slot]) {
            set[slot] = hash | 1;
            ++*distinct;
        }
    }
    fitd_free(set);
    return fitd_status_of(run);
}
