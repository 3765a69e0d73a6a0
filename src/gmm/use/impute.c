/* Missing cells, given the rest of their row, in the table's own units.
 *
 * A quantity gets its mean and deviation over the components and any point masses. A logarithm with the mean m and the
 * variance v gives the mean exp(m + v/2), and that squared times exp(v) − 1 as the variance. A category gets its likeliest
 * level, and the deviation of its levels if those are numbers. */
#include <string.h>

#include "gmm/use/predict.h"

size_t impute_work_size(const fitd_gmm *model)
{
    return (2 * (model->columns + model->projection.columns) + fitd_gmm_table_columns(model)) * TILE_ROWS;
}

/* The moments of one cell, over the parts that have been mixed in so far. */
typedef struct blend {
    double *weight, *mean, *variance;
} blend;

static void mix_in(blend cell, double weight, double mean, double variance)
{
    if (!(weight > 0))
        return;
    *cell.weight += weight;
    double part = weight / *cell.weight, gap = part < 1 ? mean - *cell.mean : 0;
    *cell.variance = part < 1 ? (1 - part) * (*cell.variance + part * gap * gap) + part * variance : variance;
    *cell.mean = part < 1 ? *cell.mean + part * gap : mean;
}

/* `probabilities` are the component's, of the column's levels. */
static void mix_in_component(blend cell, const fitd_gmm_column *about, const double *probabilities,
                             double responsibility, double mean, double variance)
{
    for (size_t level = 0; about->values && level < about->count; level++)
        mix_in(cell, responsibility * probabilities[level], about->values[level], 0);
    if (about->logged) {
        mean = fmin(exp(mean + variance / 2), FITD_MAX_MAGNITUDE);
        variance = fmin(mean * mean * expm1(variance), FITD_MAX_MAGNITUDE * FITD_MAX_MAGNITUDE);
    }
    if (about->continuous)
        mix_in(cell, about->count ? responsibility * probabilities[about->count] : responsibility, mean, variance);
}

static double likeliest_level(const scoring *self, size_t row, size_t first_level, size_t count)
{
    const fitd_gmm *model = &self->scorer->mixture.model;
    double highest = -1, likeliest = 0;
    for (size_t level = 0; level < count; level++) {
        double probability = 0;
        for (size_t k = 0; k < model->components; k++)
            probability +=
                self->space.log_joint[k * TILE_ROWS + row] * model_probabilities(model, k)[first_level + level];
        likeliest = probability > highest ? (double)level : likeliest;
        highest = fmax(highest, probability);
    }
    return likeliest;
}

static fitd_gmm_column column_of(const fitd_gmm *model, size_t j)
{
    return model->about ? model->about[j] : (fitd_gmm_column){.continuous = true};
}

/* Copies the known cells, with a level as its index, and leaves NaN in the others. Says whether there are any. */
static bool copy_known_cells(const scoring *self, double *means)
{
    const fitd_gmm *model = &self->scorer->mixture.model;
    size_t d = self->data->columns;
    memcpy(means, fitd_row(self->data, self->first), self->rows.rows * d * sizeof *means);
    for (size_t j = 0, category = 0; model->about && j < d; category += model->about[j++].count > 0) {
        for (size_t row = 0; !model->about[j].continuous && row < self->rows.rows; row++) {
            double level = self->rows.cells[(model->columns + category) * TILE_ROWS + row];
            means[row * d + j] =
                level < (double)fitd_gmm_levels(model) ? level - (double)model->first_levels[category] : NAN;
        }
    }
    bool any = false;
    for (size_t at = 0; at < self->rows.rows * d; at++)
        any |= isnan(means[at]) != 0;
    return any;
}

/* Sets the cells' moments under one component from the coordinates', where those are missing, or else from the row. */
static void unproject(const scoring *self, const double *means, const double *variances, double *cell_means,
                      double *cell_variances)
{
    const fitd_gmm *model = &self->scorer->mixture.model;
    const fitd_gmm_projection *own = &model->projection;
    for (size_t row = 0; row < self->rows.rows; row++) {
        bool has_coordinates = !isnan(self->rows.cells[row]);
        for (size_t j = 0; j < own->columns; j++) {
            double variance = own->residual_variance;
            for (size_t i = 0; !has_coordinates && i < model->columns; i++)
                variance +=
                    own->axes[i * own->columns + j] * own->axes[i * own->columns + j] * variances[i * TILE_ROWS + row];
            cell_means[j * TILE_ROWS + row] =
                projection_cell(model, j, (has_coordinates ? self->rows.cells : means) + row, TILE_ROWS);
            cell_variances[j * TILE_ROWS + row] = own->scales[j] * own->scales[j] * variance;
        }
    }
}

void impute_cells(fitd_run *run, scoring *self, double *work, double *means, double *deviations)
{
    const mixture *own = &self->scorer->mixture;
    const fitd_gmm *model = &own->model;
    size_t d = self->data->columns, rows = self->rows.rows;
    double *part_means = work, *part_variances = work + model->columns * TILE_ROWS,
           *weights = part_variances + model->columns * TILE_ROWS;

    size_t wide = model->projection.columns * TILE_ROWS;
    double *cell_means = wide ? weights + d * TILE_ROWS : part_means,
           *cell_variances = wide ? cell_means + wide : part_variances;
    memset(deviations, 0, rows * d * sizeof *deviations);
    if (!copy_known_cells(self, means))
        return;
    for (size_t at = 0; at < rows * d; at++)
        weights[at] = isnan(means[at]) ? 0 : NAN;
    for (size_t k = 0; k < model->components && !fitd_failed(run); k++) {
        mixture_impute(run, own, k, self->rows, &self->space, part_means, part_variances);
        if (wide && (k == 0 || self->rows.has_missing))
            unproject(self, part_means, part_variances, cell_means, cell_variances);
        for (size_t j = 0, first = 0, level = 0; j < d; j++) {
            fitd_gmm_column about = column_of(model, j);
            for (size_t row = 0, at = j; row < rows; row++, at += d)
                if (!isnan(weights[at]))
                    mix_in_component((blend){&weights[at], &means[at], &deviations[at]}, &about,
                                     model_probabilities(model, k) + level, self->space.log_joint[k * TILE_ROWS + row],
                                     about.continuous ? cell_means[first + row] : 0,
                                     about.continuous ? cell_variances[first + row] : 0);
            first += about.continuous ? TILE_ROWS : 0;
            level += about.count ? about.count + about.continuous : 0;
        }
    }
    for (size_t j = 0, level = 0; j < d; j++) {
        fitd_gmm_column about = column_of(model, j);
        for (size_t row = 0, at = j; row < rows; row++, at += d) {
            deviations[at] = weights[at] == 0 ? NAN : sqrt(deviations[at]);
            if (!about.continuous && !isnan(weights[at]))
                means[at] = likeliest_level(self, row, level, about.count);
        }
        level += about.count ? about.count + about.continuous : 0;
    }
}
