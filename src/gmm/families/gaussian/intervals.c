/* Cells that stand for intervals of uneven widths, such as a histogram's bins or the logarithms of small counts.
 *
 * The mean of a log density over an interval is a lower bound on the log of its probability over its width. If a cell
 * has the variance v within its interval, that mean is the log density at the cell less ½ v Σ⁻¹ⱼⱼ, and the cell's square
 * gains v. Where all of a column's widths are alike, prior.c makes the same two changes once for all rows. */
#include "base/linalg.h"
#include "gmm/families/gaussian/gaussian.h"

static const double *variances_of(const mixture *self, tile rows, size_t uneven)
{
    return rows.cells + (self->model.columns + self->model.categories + uneven) * TILE_ROWS;
}

void gaussian_charge_intervals(const mixture *self, tile rows, double *log_joint)
{
    for (size_t i = 0; self->prior && i < self->prior->uneven_count; i++)
        for (size_t k = 0; k < self->model.components; k++)
            linalg_add_scaled(rows.rows, -0.5 * gaussian_precision(self, k, self->prior->uneven[i]),
                              variances_of(self, rows, i), log_joint + k * TILE_ROWS);
}

void gaussian_sum_intervals(const mixture *self, tile rows, const double *weights, double *sums)
{
    bool diagonal = fitd_gmm_axis_aligned(self->model.structure);
    size_t d = self->model.columns, width = sums_width(d);
    for (size_t i = 0; self->prior && i < self->prior->uneven_count; i++) {
        double *square = sums + SUMS_FIRST + width + self->prior->uneven[i] * (diagonal ? 1 : width + 1);
        for (size_t k = 0; k < self->model.components; k++)
            square[k * sums_size(d, diagonal)] +=
                linalg_dot(rows.rows, variances_of(self, rows, i), weights + k * TILE_ROWS);
    }
}
