/* Copying rows into tiles. */
#include "data/tiles.h"

#include <math.h>
#include <string.h>

#include "base/hash_set.h"
#include "base/random.h"

enum {
    MAX_PATTERN_BUCKETS = 1 << 16,
    CELLS_PER_TASK = 1 << 15,
    MAX_TASKS = 256,
    FEW_PARTS = 6, /* up to here, a vector loop for each part is quicker than one row at a time */
};

/* Copies cell source[columns[j] × stride] of one row into a tile, and says whether any is missing. */
static inline bool copy_row(const double *source, size_t stride, const size_t *columns, size_t count, double *target)
{
    bool missing = false;
    for (size_t j = 0; j < count; j++) {
        double x = source[(columns ? columns[j] : j) * stride];
        target[j * TILE_ROWS] = x;
        missing |= isnan(x);
    }
    return missing;
}

static void pad(double *cells, size_t rows, size_t columns)
{
    size_t padded = (rows + TILE_STEP - 1) / TILE_STEP * TILE_STEP;
    for (size_t j = 0; j < columns; j++)
        for (size_t row = rows; row < padded; row++)
            cells[j * TILE_ROWS + row] = cells[j * TILE_ROWS + rows - 1];
}

tile tiles_load_one(const fitd_table *data, size_t begin, size_t count, double *cells)
{
    bool has_missing = false;
    for (size_t row = 0; row < count; row++)
        has_missing |= copy_row(fitd_row(data, begin + row), 1, NULL, data->columns, cells + row);
    pad(cells, count, data->columns);
    return (tile){.cells = cells, .rows = count, .columns = data->columns, .has_missing = has_missing};
}

static fitd_status allocate(fitd_run *run, size_t count, size_t columns, bool weighted, bool labelled, tiles *rows)
{
    *rows = (tiles){
        .count = count, .columns = columns, .stored = columns, .complete = count, .total_weight = (double)count};
    size_t whole = tiles_count(rows);
    rows->cells = fitd_alloc(run, fitd_times(whole * TILE_ROWS, columns), sizeof(double));
    rows->tile_has_missing = fitd_alloc_zero(run, whole, sizeof(bool));
    rows->weights = weighted ? fitd_alloc_zero(run, whole * TILE_ROWS, sizeof(double)) : NULL;
    rows->labels = labelled ? fitd_alloc(run, count, sizeof(int32_t)) : NULL;
    return fitd_status_of(run);
}

fitd_status tiles_make_like(fitd_run *run, const tiles *like, size_t columns, tiles *rows)
{
    *rows = *like;
    rows->columns = rows->stored = columns;
    rows->cells = fitd_alloc_zero(run, fitd_times(tiles_count(like) * TILE_ROWS, columns), sizeof(double));
    rows->tile_has_missing = fitd_copy(run, like->tile_has_missing, tiles_count(like), sizeof(bool));
    return fitd_status_of(run);
}

void tiles_free(tiles *rows)
{
    fitd_free(rows->cells);
    fitd_free(rows->tile_has_missing);
    fitd_free(rows->weights);
    fitd_free(rows->labels);
}

static void total_the_weights(tiles *rows)
{
    if (!rows->weights)
        return;
    rows->total_weight = 0;
    for (size_t row = 0; row < rows->count; row++)
        rows->total_weight += rows->weights[row];
}

static fitd_blocks cut_for_copying(const tiles *rows)
{
    return fitd_cut(rows->count, (CELLS_PER_TASK / TILE_ROWS / (rows->columns + 1) + 1) * TILE_ROWS, MAX_TASKS);
}

typedef struct picking {
    const tiles *source;
    const size_t *indexes;
    const double *weights;
    tiles *rows;
    atomic_size_t incomplete;
} picking;

static fitd_status pick_block(fitd_run *scope, void *context, size_t index, void *scratch)
{
    (void)scope, (void)scratch;
    picking *self = context;
    tiles *rows = self->rows;
    fitd_blocks blocks = cut_for_copying(rows);
    size_t incomplete = 0;
    for (size_t row = fitd_block_begin(blocks, index); row < fitd_block_end(blocks, index); row++) {
        size_t from = self->indexes ? self->indexes[row] : row;
        if (copy_row(tiles_row(self->source, from), TILE_ROWS, NULL, rows->columns, tiles_row(rows, row))) {
            rows->tile_has_missing[row / TILE_ROWS] = true;
            incomplete++;
        }
        if (rows->weights)
            rows->weights[row] = self->weights ? self->weights[row] : tiles_row_weight(self->source, from);
        if (rows->labels)
            rows->labels[row] = self->source->labels[from];
    }
    atomic_fetch_add(&self->incomplete, incomplete);
    return FITD_OK;
}

fitd_status tiles_pick(fitd_run *run, const tiles *source, const size_t *indexes, size_t count, const double *weights,
                       tiles *rows)
{
    picking self = {source, indexes, weights, rows, 0};
    if (allocate(run, count, source->columns, weights || source->weights, source->labels != NULL, rows) != FITD_OK ||
        fitd_parallel(run, cut_for_copying(rows).count, 0, pick_block, &self) != FITD_OK)
        return fitd_status_of(run);
    rows->complete -= atomic_load(&self.incomplete);
    pad(tiles_row(rows, (count - 1) / TILE_ROWS * TILE_ROWS), (count - 1) % TILE_ROWS + 1, rows->columns);
    total_the_weights(rows);
    return FITD_OK;
}

typedef struct building {
    const weighted_table *table;
    const size_t *columns;
    size_t column_count;
    size_t *order; /* NULL keeps the table's */
    size_t count, complete;
    tiles *rows;
    fitd_blocks blocks;
} building;

/* 0 for a complete row, and otherwise a hash of which cells it lacks. Patterns that collide are only slower. */
static size_t bucket_of(const building *self, size_t row, size_t buckets)
{
    const double *cells = fitd_row(self->table->data, row);
    uint64_t hash = 0;
    for (size_t first = 0; first < self->column_count; first += 64) {
        uint64_t bits = 0;
        for (size_t j = first; j < self->column_count && j < first + 64; j++)
            bits = bits << 1 | (isnan(cells[self->columns[j]]) != 0);
        hash = random_mix(hash + bits);
    }
    return hash ? 1 + (size_t)((hash >> 32) * (buckets - 1) >> 32) : 0;
}

/* A counting sort by bucket, which leaves out rows without weight. */
static fitd_status order_rows(fitd_run *run, building *self)
{
    const double *weights = self->table->weights;
    size_t rows = self->table->data->rows, buckets = rows < MAX_PATTERN_BUCKETS / 16 ? 16 * rows : MAX_PATTERN_BUCKETS;
    size_t *next = fitd_alloc_zero(run, buckets + 1, sizeof *next);
    uint16_t *bucket = fitd_alloc(run, rows, sizeof *bucket);
    self->order = fitd_alloc(run, rows, sizeof *self->order);
    if (fitd_failed(run))
        return fitd_status_of(run);
    for (size_t row = 0; row < rows; row++) {
        if (row % CELLS_PER_TASK == 0 && fitd_check(run) != FITD_OK)
            return fitd_status_of(run);
        bucket[row] = (uint16_t)bucket_of(self, row, buckets);
        next[bucket[row] + 1] += !weights || weights[row] > 0;
    }
    self->complete = next[1];
    for (size_t i = 0; i < buckets; i++)
        next[i + 1] += next[i];
    self->count = next[buckets];
    for (size_t row = 0; row < rows; row++)
        if (!weights || weights[row] > 0)
            self->order[next[bucket[row]]++] = row;
    fitd_free(next);
    fitd_free(bucket);
    return FITD_OK;
}

static fitd_status build_block(fitd_run *scope, void *context, size_t index, void *scratch)
{
    (void)scope, (void)scratch;
    const building *self = context;
    const weighted_table *table = self->table;
    tiles *rows = self->rows;
    size_t end = fitd_block_end(self->blocks, index);
    for (size_t first = fitd_block_begin(self->blocks, index); first < end; first += TILE_ROWS) {
        size_t count = end - first < TILE_ROWS ? end - first : TILE_ROWS;
        double *cells = tiles_row(rows, first);
        bool has_missing = false;
        for (size_t i = 0; i < count; i++) {
            size_t from = self->order ? self->order[first + i] : first + i;
            has_missing |= copy_row(fitd_row(table->data, from), 1, self->columns, self->column_count, cells + i);
            if (table->weights)
                rows->weights[first + i] = table->weights[from];
            if (table->labels)
                rows->labels[first + i] = table->labels[from];
        }
        pad(cells, count, self->column_count);
        rows->tile_has_missing[first / TILE_ROWS] = has_missing;
    }
    return FITD_OK;
}

fitd_status tiles_build(fitd_run *run, const weighted_table *table, bool has_missing, const size_t *columns,
                        size_t column_count, tiles *rows)
{
    building self = {.table = table, .columns = columns, .column_count = column_count, .rows = rows};
    self.count = self.complete = table->data->rows;
    if ((has_missing || table->weights) && order_rows(run, &self) != FITD_OK)
        return fitd_status_of(run);
    if (allocate(run, self.count, column_count, table->weights != NULL, table->labels != NULL, rows) != FITD_OK)
        return fitd_status_of(run);
    rows->complete = self.complete;
    self.blocks = cut_for_copying(rows);
    if (fitd_parallel(run, self.blocks.count, 0, build_block, &self) != FITD_OK)
        return fitd_status_of(run);
    fitd_free(self.order);
    total_the_weights(rows);
    return FITD_OK;
}

/* A tile without missing cells counts a row's weight in its part's first column alone. */
static void add_cells(const tiles *rows, size_t index, const int32_t *labels, size_t parts, double *known, double *sums)
{
    tile part = tiles_get(rows, index);
    if (parts <= FEW_PARTS && !part.has_missing) {
        mixture_kernels_chosen()->part_sums(part, labels + index * TILE_ROWS, tiles_weights_of(rows, index), parts,
                                            known, sums);
        return;
    }
    for (size_t i = 0, row = index * TILE_ROWS; i < part.rows; i++, row++) {
        if (labels[row] < 0)
            continue;
        size_t at = (size_t)labels[row] * part.columns;
        double weight = tiles_row_weight(rows, row);
        known[at] += part.has_missing ? 0 : weight;
        for (size_t j = 0; !part.has_missing && j < part.columns; j++)
            sums[at + j] += weight * part.cells[j * TILE_ROWS + i];
        for (size_t j = 0; part.has_missing && j < part.columns; j++) {
            double x = part.cells[j * TILE_ROWS + i];
            sums[at + j] += isnan(x) ? 0 : weight * x;
            known[at + j] += isnan(x) ? 0 : weight;
        }
    }
}

void tiles_part_means(const tiles *rows, const int32_t *labels, size_t parts, double *means, double *known,
                      double *sums)
{
    size_t d = rows->columns;
    memset(sums, 0, parts * d * sizeof *sums);
    memset(known, 0, parts * d * sizeof *known);
    for (size_t t = 0; t < tiles_count(rows); t++)
        if (!rows->tile_has_missing[t])
            add_cells(rows, t, labels, parts, known, sums);
    for (size_t at = 0; at < parts * d; at++)
        known[at] = known[at - at % d];
    for (size_t t = 0; t < tiles_count(rows); t++)
        if (rows->tile_has_missing[t])
            add_cells(rows, t, labels, parts, known, sums);
    for (size_t at = 0; at < parts * d; at++)
        means[at] = known[at] > 0 ? sums[at] / known[at] : means[at];
}

typedef struct row_lookup {
    const tiles *rows;
    size_t row;
} row_lookup;

static bool is_same_row(const void *context, size_t other)
{
    const row_lookup *self = context;
    const double *a = tiles_row(self->rows, self->row), *b = tiles_row(self->rows, other);
    for (size_t at = 0; at < self->rows->columns * TILE_ROWS; at += TILE_ROWS)
        if (a[at] != b[at] && !(isnan(a[at]) && isnan(b[at])))
            return false;
    return true;
}

fitd_status tiles_count_distinct(fitd_run *run, const tiles *rows, size_t enough, size_t *distinct, size_t *firsts)
{
    hash_set set;
    *distinct = 0;
    hash_set_make(run, enough < rows->count ? enough : rows->count, &set);
    for (size_t row = 0; set.slots && row < rows->count && *distinct < enough; row++) {
        if (row % TILE_ROWS == 0 && fitd_check(run) != FITD_OK)
            break;
        const double *cells = tiles_row(rows, row);
        bool known = false;
        for (size_t j = 0; j < rows->columns && !known; j++)
            known = !isnan(cells[j * TILE_ROWS]);
        uint64_t hash = hash_doubles(&set, cells, rows->columns, TILE_ROWS);
        uint32_t *slot = hash_set_slot(&set, hash, is_same_row, &(row_lookup){rows, row});
        if (known && !*slot) {
            *slot = (uint32_t)row + 1;
            if (firsts)
                firsts[*distinct] = row;
            ++*distinct;
        }
    }
    fitd_free(set.slots);
    return fitd_status_of(run);
}
