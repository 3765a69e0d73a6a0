/* Rows are drawn as a fit sees them: its continuous cells, its categories, and the widths of its uneven columns. */
#include "gmm/report/simulate.h"

#include <math.h>

#include "gmm/report/replicate.h"

static void find_mass_categories(const gmm_setup *setup, const fitd_gmm *model, size_t *categories)
{
    for (size_t j = 0, column = 0, category = 0; j < model->columns; j++) {
        categories[j] = FITD_NONE;
        if (!model->about || model->projection.columns)
            continue;
        for (; column < setup_table_column(setup, j); column++)
            category += model->about[column].count > 0;
        categories[j] = model->about[column].count > 0 ? category : FITD_NONE;
    }
}

fitd_status simulate_prepare(fitd_run *run, const gmm_setup *setup, const tiles *like, const fitd_gmm *model,
                             simulation *self)
{
    *self = (simulation){setup,
                         *like,
                         replicate_weights_are_counts(setup, like),
                         .cumulative = fitd_alloc(run, model->components, sizeof(double)),
                         .mass_categories = fitd_alloc(run, model->columns, sizeof(size_t)),
                         .columns = fitd_alloc(run, like->columns, sizeof(size_t))};
    if (fitd_failed(run) || mixture_of(run, model, false, &self->mixture) != FITD_OK)
        return fitd_status_of(run);
    double sum = 0;
    for (size_t k = 0; k < model->components; k++)
        self->cumulative[k] = sum += model->weights[k];
    for (size_t j = 0; j < like->columns; j++)
        self->columns[j] = j;
    find_mass_categories(setup, model, self->mass_categories);
    return FITD_OK;
}

/* `like` is a row in tiles. A cell on a point mass is missing among the continuous ones, so for such a column it is the
 * category that tells whether the cell was known. Says whether any continuous cell is missing. */
static bool draw_row(const simulation *self, const double *like, random_stream *stream, double *cells)
{
    const fitd_gmm *model = &self->mixture.model;
    const prior_rules *prior = &self->setup->rules.m_step.prior;
    size_t d = model->columns, first_width = d + model->categories;
    bool has_missing = false;
    mixture_draw(&self->mixture, random_choice(stream, model->components, self->cumulative), stream, cells);
    for (size_t j = d; j < first_width; j++)
        cells[j] = like[j * TILE_ROWS] == (double)fitd_gmm_levels(model) ? like[j * TILE_ROWS] : cells[j];
    for (size_t j = 0; j < d; j++) {
        size_t category = self->mass_categories[j];
        bool is_missing = category == FITD_NONE
                              ? isnan(like[j * TILE_ROWS]) != 0
                              : cells[d + category] != (double)(model->first_levels[category + 1] - 1);
        cells[j] = is_missing ? NAN : cells[j];
        has_missing |= is_missing;
    }
    for (size_t i = 0; i < prior->uneven_count; i++)
        cells[first_width + i] = isnan(cells[prior->uneven[i]]) ? 0 : like[(first_width + i) * TILE_ROWS];
    return has_missing;
}

fitd_status simulate_rows(fitd_run *run, const simulation *self, random_stream *stream, tiles *rows)
{
    const tiles *like = &self->like;
    size_t count = self->are_counts ? (size_t)like->total_weight : like->count;
    fitd_table table = {count, like->columns, .values = fitd_alloc(run, count, like->columns * sizeof(double))};
    bool has_missing = false;
    for (size_t row = 0, at = 0; table.values && row < like->count; row++) {
        for (size_t end = at + (self->are_counts ? (size_t)like->weights[row] : 1); at < end; at++) {
            if (at % TILE_ROWS == 0 && fitd_check(run) != FITD_OK)
                return fitd_status_of(run);
            has_missing |= draw_row(self, tiles_row(like, row), stream, fitd_row(&table, at));
        }
    }
    if (table.values)
        tiles_build(run, &(weighted_table){&table, .weights = self->are_counts ? NULL : like->weights}, has_missing,
                    self->columns, like->columns, rows);
    fitd_free(table.values);
    return fitd_status_of(run);
}
