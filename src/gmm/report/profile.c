/* What each component is like, column by column, with rows counted by weight times responsibility.
 *
 * A column's separation is the share of its variation that lies between the component and the rest. With W and V for
 * their weights, m and n for their means and T for the sum of squares of both, that is
 *
 *     η² = W V (m − n)² / ((W + V) T).
 *
 * For levels it is Cramér's V² of the same two, which is η² where there are two levels. What chance gives is taken off,
 * so that a column does not rank high for having many levels. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/reduce.h"
#include "base/scratch.h"
#include "data/tally.h"
#include "gmm/report/order.h"
#include "gmm/use/predict.h"

enum {
    CHUNK_ROWS = 4 * TILE_ROWS, /* scored at once, and still in cache for the two passes over them */
    MAX_BLOCKS = 64,
    MAX_PARTIAL_SUMS = 1 << 22, /* doubles, in all blocks */
    LANES = 8,                  /* independent sums, which the compiler keeps in vectors */
};

/* Of a level, or of a component's labelled rows, only the weight is used. */
typedef struct moments {
    double weight, mean, squares;
} moments;

/* Chan, Golub and LeVeque's update, which keeps the variance of values far from 0. */
static void merge_moments(moments part, moments *total)
{
    if (part.weight == 0)
        return;
    double gap = part.mean - total->mean, share = part.weight / (total->weight + part.weight);
    total->squares += part.squares + gap * gap * total->weight * share;
    total->mean += gap * share;
    total->weight += part.weight;
}

static void merge_blocks(size_t size, const double *part, double *total)
{
    for (size_t i = 0; i < size * sizeof(double) / sizeof(moments); i++)
        merge_moments(((const moments *)part)[i], (moments *)total + i);
}

typedef struct profiling {
    const fitd_gmm_scorer *scorer;
    const fitd_table *data, *others;
    const fitd_gmm_options *options;
    fitd_gmm_profile *result;
    size_t components;
    size_t width; /* moments of a component: one for each column, each level, its labelled rows, and all its rows */
    fitd_blocks blocks;
} profiling;

/* A column of either table. */
typedef struct column_cells {
    const double *first;
    size_t stride, levels;
} column_cells;

static column_cells cells_of(const profiling *self, size_t column)
{
    const fitd_table *table = column < self->data->columns ? self->data : self->others;
    column -= table == self->data ? 0 : self->data->columns;
    return (column_cells){table->values + column, table->columns, fitd_levels(table, column)};
}

/* A column of a few whole numbers, such as a score or a class's code, has levels as well as a mean. */
static void describe_column(fitd_run *run, column_cells cells, size_t rows, fitd_gmm_profile_column *about)
{
    double values[FEW_VALUES];
    size_t count = 0;
    *about = (fitd_gmm_profile_column){.is_numeric = cells.levels == 0, .levels = cells.levels};
    for (size_t row = 0; about->is_numeric && row < rows; row++) {
        double cell = cells.first[row * cells.stride];
        size_t place = 0;
        while (place < count && values[place] < cell)
            place++;
        if (isnan(cell) || (place < count && values[place] == cell))
            continue;
        if (count == FEW_VALUES || cell != floor(cell))
            return;
        memmove(values + place + 1, values + place, (count++ - place) * sizeof *values);
        values[place] = cell;
    }
    if (count > 0)
        *about = (fitd_gmm_profile_column){true, count, .values = fitd_copy(run, values, count, sizeof *values)};
}

/* The arrays are padded with rows that are not known, to a multiple of LANES. */
static moments moments_of(size_t rows, const double *weights, const double *known, const double *cells)
{
    double weight[LANES] = {0}, sum[LANES] = {0}, squares[LANES] = {0};
    moments result = {0};
    for (size_t row = 0; row < rows; row += LANES) {
        for (size_t i = 0; i < LANES; i++) {
            weight[i] += weights[row + i] * known[row + i];
            sum[i] += weights[row + i] * cells[row + i];
        }
    }
    for (size_t i = 0; i < LANES; i++) {
        result.weight += weight[i];
        result.mean += sum[i];
    }
    result.mean = result.weight > 0 ? result.mean / result.weight : 0;
    for (size_t row = 0; row < rows; row += LANES)
        for (size_t i = 0; i < LANES; i++)
            squares[i] +=
                weights[row + i] * known[row + i] * (cells[row + i] - result.mean) * (cells[row + i] - result.mean);
    for (size_t i = 0; i < LANES; i++)
        result.squares += squares[i];
    return result;
}

/* `weights` is components × CHUNK_ROWS. */
static void add_column(const profiling *self, size_t column, size_t first, size_t rows, const double *weights,
                       moments *sums)
{
    const fitd_gmm_profile_column *about = &self->result->about[column];
    column_cells source = cells_of(self, column);
    fitd_gmm_column levels = {.count = about->levels, .values = about->values};
    moments *counts = sums + self->result->columns + about->first_level;
    double known[CHUNK_ROWS], cells[CHUNK_ROWS];
    for (size_t row = 0; row < CHUNK_ROWS; row++) {
        double cell = row < rows ? source.first[(first + row) * source.stride] : NAN;
        known[row] = !isnan(cell);
        cells[row] = isnan(cell) ? 0 : cell;
    }
    for (size_t k = 0; k < self->components; k++)
        merge_moments(moments_of(rows, weights + k * CHUNK_ROWS, known, cells), &sums[k * self->width + column]);
    for (size_t row = 0; about->levels > 0 && row < rows; row++) {
        size_t level = encode_place(&levels, !about->is_numeric, cells[row]);
        for (size_t k = 0; known[row] && k < self->components; k++)
            counts[k * self->width + level].weight += weights[k * CHUNK_ROWS + row];
    }
}

static fitd_status add_block(fitd_run *scope, void *context, size_t block, void *unused, double *block_sums)
{
    (void)unused;
    const profiling *self = context;
    moments *sums = (moments *)block_sums;
    size_t components = self->components, end = fitd_block_end(self->blocks, block);
    int32_t labels[CHUNK_ROWS];
    fitd_gmm_scores scores = {labels, .responsibilities = fitd_alloc(scope, components, CHUNK_ROWS * sizeof(double))};
    double *weights = fitd_alloc_zero(scope, components, CHUNK_ROWS * sizeof *weights);
    for (size_t first = fitd_block_begin(self->blocks, block); first < end && !fitd_failed(scope);
         first += CHUNK_ROWS) {
        size_t rows = end - first < CHUNK_ROWS ? end - first : CHUNK_ROWS;
        if (fitd_gmm_score(scope, self->scorer, self->data, self->options->known_labels, first, first + rows,
                           &scores) != FITD_OK)
            break;
        for (size_t row = 0; row < rows; row++) {
            double weight = self->options->row_weights ? self->options->row_weights[first + row] : 1;
            sums[((size_t)labels[row] + 1) * self->width - 2].weight++;
            for (size_t k = 0; k < components; k++) {
                weights[k * CHUNK_ROWS + row] = weight * scores.responsibilities[row * components + k];
                sums[(k + 1) * self->width - 1].weight += weights[k * CHUNK_ROWS + row];
            }
        }
        for (size_t j = 0; j < self->result->columns && (j % CHUNK_ROWS || fitd_check(scope) == FITD_OK); j++)
            add_column(self, j, first, rows, weights, sums);
    }
    return fitd_status_of(scope);
}

/* `own` and `all` are the moments of the component and of all components. */
static double separation_of(const profiling *self, size_t column, const moments *own, const moments *all)
{
    const fitd_gmm_profile_column *about = &self->result->about[column];
    double whole = all[column].weight, share = own[column].weight / whole, between = 0, freedom = 1;
    if (!(share > 0 && share < 1))
        return 0;
    if (about->is_numeric) {
        double gap = own[column].mean - all[column].mean;
        between = all[column].squares > 0 ? gap * gap / all[column].squares * whole : 0;
    } else {
        size_t first = self->result->columns + about->first_level;
        freedom = -1;
        for (size_t i = first; i < first + about->levels; i++) {
            double overall = all[i].weight / whole, gap = own[i].weight / own[column].weight - overall;
            between += overall > 0 ? gap * gap / overall : 0;
            freedom += overall > 0;
        }
    }
    double rows = whole / all[self->width - 1].weight * fmax((double)self->data->rows, all[self->width - 1].weight);
    double chance = freedom / (rows - 1), found = fmin(between * share / (1 - share), 1);
    return chance >= 0 && found > chance ? (found - chance) / (1 - chance) : 0;
}

static void describe_component(const profiling *self, size_t k, const moments *own, const moments *all)
{
    fitd_gmm_profile *result = self->result;
    size_t columns = result->columns;
    result->rows[k] = (size_t)own[self->width - 2].weight;
    result->shares[k] = own[self->width - 1].weight / all[self->width - 1].weight;
    for (size_t j = 0, at = k * columns; j < columns; j++, at++) {
        const fitd_gmm_profile_column *about = &result->about[j];
        result->means[at] = own[j].weight > 0 ? own[j].mean : NAN;
        result->deviations[at] = sqrt(own[j].squares / own[j].weight);
        result->separations[at] = separation_of(self, j, own, all);
        result->distinctive[at] = j;
        for (size_t i = about->first_level; i < about->first_level + about->levels; i++)
            result->level_shares[k * result->levels + i] = fmin(own[columns + i].weight, own[j].weight) / own[j].weight;
    }
    qsort_r(result->distinctive + k * columns, columns, sizeof(size_t), compare_descending,
            result->separations + k * columns);
}

static fitd_status lay_out(fitd_run *run, const profiling *self)
{
    fitd_gmm_profile *result = self->result;
    size_t columns = self->data->columns + self->others->columns, cells = fitd_times(self->components, columns);
    *result = (fitd_gmm_profile){columns, .about = fitd_alloc(run, columns, sizeof *result->about)};
    for (size_t j = 0; j < columns && !fitd_failed(run) && fitd_check(run) == FITD_OK; j++) {
        describe_column(run, cells_of(self, j), self->data->rows, &result->about[j]);
        result->about[j].first_level = result->levels;
        result->levels += result->about[j].levels;
    }
    for (scratch block = {0}; scratch_next(run, &block);) {
        result->rows = scratch_take(&block, self->components, sizeof(size_t));
        result->shares = scratch_doubles(&block, self->components);
        result->means = scratch_doubles(&block, cells);
        result->deviations = scratch_doubles(&block, cells);
        result->separations = scratch_doubles(&block, cells);
        result->distinctive = scratch_take(&block, cells, sizeof(size_t));
        result->level_shares = scratch_doubles(&block, fitd_times(self->components, result->levels));
    }
    return fitd_status_of(run);
}

fitd_status fitd_gmm_describe(fitd_run *run, const fitd_gmm_scorer *scorer, const fitd_table *data,
                              const fitd_table *others, const fitd_gmm_options *options, fitd_gmm_profile *result)
{
    profiling self = {scorer, data, others, options, result, .components = scorer->mixture.model.components};
    if (lay_out(run, &self) != FITD_OK)
        return fitd_status_of(run);
    self.width = result->columns + result->levels + 2;
    size_t count = self.components * self.width, size = count * sizeof(moments) / sizeof(double);
    self.blocks = fitd_cut(data->rows, CHUNK_ROWS,
                           MAX_PARTIAL_SUMS / size < MAX_BLOCKS ? MAX_PARTIAL_SUMS / size + 1 : MAX_BLOCKS);
    moments *sums = fitd_alloc_zero(run, count + self.width, sizeof *sums);
    if (!sums || reduce(run, &(reduction){self.blocks.count, size, 0, add_block, merge_blocks, .context = &self},
                        (double *)sums) != FITD_OK)
        return fitd_status_of(run);
    moments *all = sums + count;
    for (size_t i = 0; i < count; i++)
        merge_moments(sums[i], &all[i % self.width]);
    for (size_t k = 0; k < self.components && fitd_check(run) == FITD_OK; k++)
        describe_component(&self, k, sums + k * self.width, all);
    fitd_free(sums);
    return fitd_status_of(run);
}
