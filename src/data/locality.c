/* A principal direction tree (Boley 1998): the rows are halved across their direction of most spread, and so is each half. */
#include "data/locality.h"

#include <math.h>
#include <string.h>

#include <gsl/gsl_statistics_double.h>

#include "base/linalg.h"
#include "base/scratch.h"

enum { GUIDE_ROWS = 48, POWER_STEPS = 3 }; /* a rough direction will do: it only decides how much work can be skipped */

enum { ROWS_PER_CHECK = 4096 };

/* Some rows that follow each other in the order. */
typedef struct branch {
    const double *cells; /* all rows, standardised, one after another */
    size_t columns, together;
    size_t *rows, count;
} branch;

static const double *guide_row(const branch *self, size_t i)
{
    return self->cells + self->rows[i * self->count / GUIDE_ROWS] * self->columns;
}

/* By the power method, from the line between the first row and the last. `work` holds two rows. */
static void find_direction(const branch *self, double *direction, double *work)
{
    size_t d = self->columns;
    double *mean = memset(work, 0, d * sizeof *work), *next = work + d;
    for (size_t i = 0; i < GUIDE_ROWS; i++)
        linalg_add_scaled(d, 1.0 / GUIDE_ROWS, guide_row(self, i), mean);
    for (size_t j = 0; j < d; j++)
        direction[j] = guide_row(self, 0)[j] - guide_row(self, GUIDE_ROWS - 1)[j];
    for (int step = 0; step < POWER_STEPS; step++) {
        double middle = linalg_dot(d, mean, direction);
        memset(next, 0, d * sizeof *next);
        for (size_t i = 0; i < GUIDE_ROWS; i++)
            linalg_add_scaled(d, linalg_dot(d, guide_row(self, i), direction) - middle, guide_row(self, i), next);
        memcpy(direction, next, d * sizeof *next);
    }
}

/* Brings the `low` rows that lie lowest along the direction to the front. */
static fitd_status halve(fitd_run *run, const branch *self, size_t low)
{
    size_t d = self->columns, *before = NULL;
    double *direction = NULL, *keys = NULL, *spare = NULL;
    for (scratch block = {0}; scratch_next(run, &block);) {
        direction = scratch_doubles(&block, 3 * d);
        keys = scratch_doubles(&block, self->count);
        spare = scratch_doubles(&block, self->count);
        before = scratch_take(&block, self->count, sizeof *before);
    }
    if (!direction)
        return fitd_status_of(run);
    find_direction(self, direction, direction + d);
    for (size_t i = 0; i < self->count; i++) {
        if (i % ROWS_PER_CHECK == 0 && fitd_check(run) != FITD_OK)
            return fitd_status_of(run);
        double key = linalg_dot(d, self->cells + self->rows[i] * d, direction);
        keys[i] = spare[i] = isfinite(key) ? key : 0;
        before[i] = self->rows[i];
    }
    double middle = gsl_stats_select(spare, 1, self->count, low);
    size_t front = 0, back = self->count;
    for (size_t i = 0; i < self->count; i++)
        if (keys[i] != middle)
            self->rows[keys[i] < middle ? front++ : --back] = before[i];
    for (size_t i = 0; i < self->count; i++)
        if (keys[i] == middle)
            self->rows[front++] = before[i];
    fitd_free(direction);
    return FITD_OK;
}

static fitd_status sort_branch(fitd_run *run, void *context, size_t index, void *unused)
{
    (void)unused;
    const branch *self = (const branch *)context + index;
    size_t low = ((self->count + self->together - 1) / self->together) / 2 * self->together;
    if (low == 0 || halve(run, self, low) != FITD_OK)
        return fitd_status_of(run);
    branch halves[2] = {*self, *self};
    halves[0].count = low;
    halves[1].rows += low;
    halves[1].count -= low;
    return fitd_parallel_if_long(run, 2, (double)(low * self->columns), sort_branch, halves);
}

static fitd_status sort(fitd_run *run, fitd_run *owner, const tiles *rows, const column_summary *summary, branch *all,
                        tiles *sorted)
{
    size_t d = all->columns;
    double *cells = fitd_alloc(run, rows->count, d * sizeof *cells), *scales = fitd_alloc(run, d, sizeof *scales);
    all->cells = cells;
    all->rows = fitd_alloc(run, rows->count, sizeof *all->rows);
    if (fitd_failed(run))
        return fitd_status_of(run);
    for (size_t j = 0; j < d; j++)
        scales[j] = 1 / sqrt(summary[j].variance);
    for (size_t row = 0; row < rows->count && (row % ROWS_PER_CHECK || fitd_check(run) == FITD_OK); row++) {
        const double *from = tiles_row(rows, row);
        all->rows[row] = row;
        for (size_t j = 0; j < d; j++)
            cells[row * d + j] = (from[j * TILE_ROWS] - summary[j].mean) * scales[j];
    }
    if (fitd_failed(run) || sort_branch(run, all, 0, NULL) != FITD_OK)
        return fitd_status_of(run);
    fitd_free(cells);
    return tiles_pick(owner, rows, all->rows, rows->count, NULL, sorted);
}

fitd_status locality_sort(fitd_run *run, const tiles *rows, const column_summary *summary, size_t columns,
                          size_t together, tiles *sorted)
{
    fitd_run scope;
    fitd_scope_open(&scope, run);
    branch all = {.columns = columns, .together = together, .count = rows->count};
    return fitd_scope_close(&scope, sort(&scope, run, rows, summary, &all, sorted));
}
