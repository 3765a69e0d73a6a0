/* The means and covariances of the parts of a partition. */
#include "gmm/search/partition.h"

#include <math.h>
#include <string.h>

#include "gmm/em/pass.h"

/* A tile without holes counts a row's weight in its part's first column alone. */
static void add_cells(const gmm_rows *rows, size_t index, const int32_t *labels, double *known, double *sums)
{
    tile part = rows_tile(rows, index);
    for (size_t i = 0, row = index * TILE_ROWS; i < part.rows; i++, row++) {
        if (labels[row] < 0)
            continue;
        size_t at = (size_t)labels[row] * part.columns;
        double weight = rows_weight(rows, row);
        known[at] += part.has_holes ? 0 : weight;
        for (size_t j = 0; !part.has_holes && j < part.columns; j++)
            sums[at + j] += weight * part.cells[j * TILE_ROWS + i];
        for (size_t j = 0; part.has_holes && j < part.columns; j++) {
            double x = part.cells[j * TILE_ROWS + i];
            sums[at + j] += isnan(x) ? 0 : weight * x;
            known[at + j] += isnan(x) ? 0 : weight;
        }
    }
}

void partition_means(const gmm_rows *rows, const int32_t *labels, size_t parts, double *means, double *known,
                     double *sums)
{
    size_t d = rows->columns;
    memset(sums, 0, parts * d * sizeof *sums);
    memset(known, 0, parts * d * sizeof *known);
    for (size_t t = 0; t < rows_tile_count(rows); t++)
        if (!rows->tile_has_holes[t])
            add_cells(rows, t, labels, known, sums);
    for (size_t at = 0; at < parts * d; at++)
        known[at] = known[at - at % d];
    for (size_t t = 0; t < rows_tile_count(rows); t++)
        if (rows->tile_has_holes[t])
            add_cells(rows, t, labels, known, sums);
    for (size_t at = 0; at < parts * d; at++)
        means[at] = known[at] > 0 ? sums[at] / known[at] : means[at];
}

fitd_status partition_mend(fitd_run *run, const gmm_rows *rows, size_t parts, int32_t *labels)
{
    size_t *sizes = fitd_alloc_zero(run, parts, sizeof *sizes);
    if (!sizes)
        return fitd_status_of(run);
    for (size_t row = 0; row < rows->count; row++) {
        if (rows->labels && rows->labels[row] >= 0)
            labels[row] = rows->labels[row];
        sizes[labels[row]]++;
    }
    for (size_t empty = 0; empty < parts; empty++) {
        if (sizes[empty] > 0)
            continue;
        size_t largest = 0, row = 0;
        for (size_t part = 1; part < parts; part++)
            largest = sizes[part] > sizes[largest] ? part : largest;
        while ((size_t)labels[row] != largest)
            row++;
        labels[row] = (int32_t)empty;
        sizes[largest]--;
        sizes[empty]++;
    }
    fitd_free(sizes);
    return FITD_OK;
}

typedef struct summing {
    const gmm_rows *rows;
    const int32_t *labels;
    size_t parts;
    double *centres, *zeros, *shares, *centred, *work;
    statistics statistics;
} summing;

/* A missing cell counts as its part's mean. */
static void add_tile(const summing *self, size_t index, bool diagonal)
{
    const mixture_kernels *kernels = mixture_kernels_chosen();
    tile rows = rows_tile(self->rows, index);
    size_t d = rows.columns, first = index * TILE_ROWS;
    memset(self->shares, 0, self->parts * TILE_ROWS * sizeof(double));
    for (size_t i = 0; i < rows.rows; i++)
        self->shares[(size_t)self->labels[first + i] * TILE_ROWS + i] = rows_weight(self->rows, first + i);
    if (diagonal) {
        diagonal_components parts = {.count = self->parts, .means = self->centres, .variances = self->zeros};
        kernels->diagonal_sums(rows, &parts, self->centres, self->shares, self->statistics.sums);
        return;
    }
    for (size_t k = 0; k < self->parts; k++) {
        tile filled = {.cells = rows.has_holes ? self->centred : rows.cells, .rows = rows.rows, .columns = d};
        if (rows.has_holes)
            kernels->centre(rows, self->centres + k * d, self->centred);
        kernels->full_sums(filled, rows.has_holes ? self->zeros : self->centres + k * d, self->shares + k * TILE_ROWS,
                           self->statistics.sums + k * sums_size(d, false), self->work);
    }
}

static fitd_status take_moments(fitd_run *run, summing *self, const fitd_gmm *overall, fitd_gmm *moments)
{
    bool diagonal = fitd_gmm_axis_aligned(moments->structure);
    size_t d = moments->columns, cells = self->parts * d, tile_size = diagonal ? 0 : tile_work_size(d);
    self->work = fitd_alloc(run, 2 * tile_size + self->parts * TILE_ROWS + 3 * cells, sizeof(double));
    if (!self->work || statistics_make(run, moments, &self->statistics) != FITD_OK)
        return fitd_status_of(run);
    self->centred = self->work + tile_size;
    self->shares = self->centred + tile_size;
    self->centres = self->shares + self->parts * TILE_ROWS;
    self->zeros = self->centres + cells;
    double *known = self->zeros + cells;
    for (size_t k = 0; k < self->parts; k++)
        memcpy(self->centres + k * d, overall->means, d * sizeof(double));
    partition_means(self->rows, self->labels, self->parts, self->centres, known, self->zeros);
    memset(self->zeros, 0, cells * sizeof(double));
    memset(self->statistics.sums, 0, self->statistics.size * sizeof(double));
    for (size_t t = 0; t < rows_tile_count(self->rows) && fitd_check(run) == FITD_OK; t++)
        add_tile(self, t, diagonal);
    statistics_moments(&self->statistics, self->centres, moments);

    for (size_t at = 0; rows_have_holes(self->rows) && at < cells; at++) {
        double *variance = model_spread(moments, at / d) + at % d * model_variance_stride(moments);
        double weight = moments->weights[at / d] * self->rows->total_weight;
        *variance = known[at] > 0 ? *variance * weight / known[at] : model_variance(overall, 0, at % d);
    }
    return fitd_status_of(run);
}

fitd_status partition_moments(fitd_run *run, const gmm_rows *rows, const int32_t *labels, const fitd_gmm *overall,
                              fitd_gmm *moments)
{
    fitd_run scope;
    fitd_scope_open(&scope, run);
    summing self = {.rows = rows, .labels = labels, .parts = moments->components};
    return fitd_scope_close(&scope, take_moments(&scope, &self, overall, moments));
}
