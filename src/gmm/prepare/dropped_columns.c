/* Setting constant and collinear columns aside, and putting them back.
 *
 * A column y = a + bᵀx + ε, with the same small variance v of ε in every component, extends a component to
 *
 *     mean a + bᵀμ,    covariance with x  Σ b,    variance bᵀΣ b + v,
 *
 * whose density is that of x times one factor that all components share. A constant column has b = 0. */
#include "gmm/prepare/dropped_columns.h"

#include <math.h>
#include <string.h>

#include "base/linalg.h"

/* A constant column's deviation, relative to its value: too small to show, and large enough that a row with another
 * value there still has responsibilities to several digits. */
static const double CONSTANT_DEVIATION = 1e-5;

static const double COLLINEAR = 1e-10;        /* the share of a column's variance that earlier columns leave */
static const double LOCALLY_COLLINEAR = 1e-4; /* the same as a deviation, against the length that its values occupy */
static const double RIDGE = 1e-14;            /* for each column, so that a singular correlation matrix factorises */
static const double NO_SLOPE = 1e-9;          /* between standardised columns */

/* v as a share of the variance of bᵀx. Rounding Σ then changes a log density by about 1e-16 over this. */
static const double NOISE_SHARE = 1e-8;

double dropped_constant_variance(const column_summary *summary)
{
    double deviation = CONSTANT_DEVIATION * (fabs(summary->low) > 1 / FITD_MAX_MAGNITUDE ? summary->low : 1);
    return deviation * deviation;
}

void dropped_warn_of_constant(fitd_run *run, size_t column)
{
    fitd_warn(run, "constant_column", column, "is constant, so it plays no part in the fit");
}

/* `squares` is the weighted sum of the column's squared residuals. */
static void drop_column(dropped *self, dropped_column item, double squares)
{
    self->items[self->count++] = item;
    self->log_likelihood -=
        0.5 * (self->summary[item.column].weight * log(2 * M_PI * item.variance) + squares / item.variance);
}

fitd_status dropped_find_constants(fitd_run *run, const representation *table, double regularization, dropped *self)
{
    const column_summary *summary = table->encoded.summary;
    size_t columns = table->form.columns;
    *self = (dropped){.columns = columns,
                      .summary = summary,
                      .table_columns = table->table_columns,
                      .regularization = regularization};
    self->kept = fitd_alloc(run, columns, sizeof *self->kept);
    self->items = fitd_alloc(run, columns, sizeof *self->items);
    if (fitd_failed(run))
        return fitd_status_of(run);
    bool all_constant = table->form.categories == 0;
    for (size_t j = 0; j < columns; j++)
        all_constant &= column_is_constant(&summary[j]);
    for (size_t j = 0; j < columns; j++) {
        if (column_is_constant(&summary[j]))
            dropped_warn_of_constant(run, self->table_columns[j]);
        if (!column_is_constant(&summary[j]) || (all_constant && j == 0)) {
            self->kept[self->kept_count++] = j;
            continue;
        }
        /* Its values may still differ in their last bits. */
        bool varies = summary[j].high > summary[j].low;
        double squares = varies ? source_residual_squares(run, &table->encoded.source, j, summary[j].low, NULL, 0,
                                                          summary, &(bool){0})
                                : 0;
        double variance =
            regularization > 0 ? regularization + squares / summary[j].weight : dropped_constant_variance(&summary[j]);
        drop_column(self, (dropped_column){.column = j, .level = summary[j].low, .variance = variance}, squares);
    }
    return FITD_OK;
}

/* The regression of some of the kept columns on the rest. Indexes count kept columns. */
typedef struct regression {
    const fitd_gmm *overall;
    size_t rank, *free; /* the columns that do not follow from earlier ones */
    bool *follows;
    double *deviations, *inverse; /* of all columns; of the free columns' correlations */
} regression;

static double correlation(const regression *self, size_t i, size_t j)
{
    size_t d = self->overall->columns;
    return i == j ? 1 : self->overall->covariances[i * d + j] / self->deviations[i] / self->deviations[j];
}

/* The square of a Cholesky pivot is the share of a column's variance that the earlier columns leave. */
static bool find_free_columns(regression *self)
{
    size_t d = self->overall->columns;
    double *matrix = self->inverse;
    for (size_t i = 0; i < d; i++) {
        self->deviations[i] = sqrt(self->overall->covariances[i * d + i]);
        for (size_t j = 0; j <= i; j++)
            matrix[i * d + j] = correlation(self, i, j) + (i == j ? RIDGE * (double)(d + 10) : 0);
    }
    if (!linalg_cholesky(d, matrix))
        return false;
    for (size_t j = 0; j < d; j++) {
        self->follows[j] = matrix[j * d + j] * matrix[j * d + j] < COLLINEAR;
        if (!self->follows[j])
            self->free[self->rank++] = j;
    }
    return self->rank < d;
}

static bool invert_free_columns(regression *self)
{
    for (size_t a = 0; a < self->rank; a++)
        for (size_t b = 0; b <= a; b++)
            self->inverse[a * self->rank + b] = correlation(self, self->free[a], self->free[b]);
    if (!linalg_cholesky(self->rank, self->inverse))
        return false;
    linalg_invert_factored(self->rank, self->inverse);
    return true;
}

static void regress(const regression *fit, const dropped *self, size_t j, dropped_column *item)
{
    double spread = 0;
    item->column = self->kept[j];
    item->level = fit->overall->means[j];
    for (size_t a = 0; a < fit->rank; a++) {
        size_t i = fit->free[a];
        double slope = 0;
        for (size_t b = 0; b < fit->rank; b++)
            slope += fit->inverse[a * fit->rank + b] * correlation(fit, fit->free[b], j);
        slope = fabs(slope) > NO_SLOPE ? slope * fit->deviations[j] / fit->deviations[i] : 0;
        item->slopes[self->kept[i]] = slope;
        item->level += slope * (self->summary[self->kept[i]].mean - fit->overall->means[i]);
        spread += fabs(slope) * fit->deviations[i];
    }
    item->variance = NOISE_SHARE * spread * spread + self->regularization;
}

/* Tight groups far apart also look collinear, so the residuals must be small against the groups themselves. */
static fitd_status examine(fitd_run *run, const row_source *source, regression *fit, size_t j, bool remove,
                           dropped *self)
{
    dropped_column item = {.slopes = fitd_alloc_zero(run, self->columns, sizeof(double))};
    if (!item.slopes)
        return fitd_status_of(run);
    regress(fit, self, j, &item);
    const column_summary *summary = &self->summary[item.column];
    bool informative = false;
    double squares = source_residual_squares(run, source, item.column, item.level, item.slopes, self->columns,
                                             self->summary, &informative);
    bool collinear = sqrt(squares / summary->weight) < LOCALLY_COLLINEAR * summary->values.extent;
    fit->follows[j] = collinear && remove && !informative;
    if (collinear)
        fitd_warn(run, "collinear_columns", self->table_columns[item.column],
                  "follows from the columns before it, so it %s",
                  fit->follows[j] ? "plays no part in the fit" : "is better left out");
    if (fit->follows[j])
        drop_column(self, item, squares);
    return fitd_check(run);
}

fitd_status dropped_find_collinear(fitd_run *run, const row_source *source, const fitd_gmm *overall, size_t rows,
                                   bool remove, dropped *self)
{
    size_t d = overall->columns;
    regression fit = {.overall = overall,
                      .free = fitd_alloc(run, d, sizeof(size_t)),
                      .follows = fitd_alloc(run, d, sizeof(bool)),
                      .deviations = fitd_alloc(run, d, sizeof(double)),
                      .inverse = fitd_alloc(run, d * d, sizeof(double))};
    if (!fitd_failed(run) && find_free_columns(&fit) && fit.rank + 1 < rows && invert_free_columns(&fit)) {
        for (size_t j = 0; j < d; j++)
            if (fit.follows[j] && examine(run, source, &fit, j, remove, self) != FITD_OK)
                return fitd_status_of(run);
        self->kept_count = 0;
        for (size_t j = 0; j < d; j++)
            if (!fit.follows[j])
                self->kept[self->kept_count++] = self->kept[j];
    }
    fitd_free(fit.inverse);
    return fitd_status_of(run);
}

static void restore_component(const dropped *self, const fitd_gmm *reduced, size_t from, fitd_gmm *whole, size_t to)
{
    size_t d = reduced->columns, all = self->columns, stride = model_variance_stride(whole);
    double *mean = model_mean(whole, to), *covariance = model_covariance(whole, to);

    whole->weights[to] = reduced->weights[from];
    memcpy(model_probabilities(whole, to), model_probabilities(reduced, from), fitd_gmm_levels(whole) * sizeof(double));
    memcpy(whole->degrees_of_freedom, reduced->degrees_of_freedom, whole->heavy_tails * sizeof(double));
    memset(covariance, 0, fitd_gmm_covariance_size(whole) * sizeof *covariance);
    for (size_t i = 0; i < d; i++) {
        mean[self->kept[i]] = model_mean(reduced, from)[i];
        covariance[self->kept[i] * stride] = model_variance(reduced, from, i);
        for (size_t j = 0; model_has_correlations(reduced) && j < d; j++)
            covariance[self->kept[i] * all + self->kept[j]] = model_covariance(reduced, from)[i * d + j];
    }
    for (const dropped_column *item = self->items; item < self->items + self->count; item++) {
        double *line = covariance + item->column * all, shift = 0, explained = 0;
        for (size_t j = 0; item->slopes && j < all; j++) {
            if (item->slopes[j] == 0)
                continue;
            shift += item->slopes[j] * (mean[j] - self->summary[j].mean);
            for (size_t i = 0; i < all; i++)
                line[i] += item->slopes[j] * covariance[j * all + i];
        }
        for (size_t i = 0; item->slopes && i < all; i++) {
            covariance[i * all + item->column] = line[i];
            explained += item->slopes[i] * line[i];
        }
        mean[item->column] = item->level + shift;
        covariance[item->column * stride] = explained + item->variance;
    }
}

fitd_status dropped_restore(fitd_run *run, const dropped *self, const fitd_gmm *reduced, fitd_gmm_structure structure,
                            const size_t *order, fitd_gmm *whole)
{

    fitd_gmm wider = *reduced;
    wider.columns = self->columns;
    if (model_make(run, &wider, structure, reduced->components, whole) != FITD_OK)
        return fitd_status_of(run);
    for (size_t k = 0; k < reduced->components && fitd_check(run) == FITD_OK; k++)
        restore_component(self, reduced, order[k], whole, k);
    return fitd_status_of(run);
}
