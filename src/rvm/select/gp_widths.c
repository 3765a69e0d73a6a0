/* Learning widths by automatic relevance determination.
 *
 * The machine's own evidence guides widths badly: its few vectors are tuned to the widths they were found with. A
 * Gaussian process has no such choice to make. It is fitted to a few blocks of N rows, taken as independent, with the
 * targets or class indicators Y, centred, as K outputs. With C = kernel + η I, and the signal's variance at its best
 * value q / (N K), where q = tr Yᵀ C⁻¹ Y, a block has
 *
 *     log evidence = −½ N K log q − ½ K log det C + a constant,
 *     its change   = ½ tr W dC,    W = (N K / q) C⁻¹ Y Yᵀ C⁻¹ − K C⁻¹.
 *
 * The optimiser's coordinates are log (γ / its start) for each feature, and then log (η / its start). */
#include "rvm/select/gp_widths.h"

#include <string.h>

#include "base/reduce.h"
#include "base/scratch.h"
#include "rvm/basis/basis.h"
#include "rvm/solver/quasi_newton.h"
#include "rvm/tuning.h"

enum { MOST_STEPS = 60 };

static const double FIRST_NOISE = 0.1, LEAST_NOISE = 1e-8; /* η. The second lets C be factorised */

typedef struct gp_model {
    const rvm_rows *rows;
    fitd_blocks blocks;
    const double *start;
    double *gamma, noise;
    double *targets; /* outputs × rows */
    double *sums;    /* the gradient, and then the log evidence */
} gp_model;

/* A block's scratch. */
typedef struct block {
    size_t count;
    double *kernel;   /* the lower triangle, with rows radial_padded(count) apart */
    double *square;   /* count²: in turn C, its factor, its inverse, −W / K, and that times the kernel */
    double *scaled;   /* count × features: √γ times the centred inputs */
    double *products; /* likewise */
    double *solved;   /* outputs × count: C⁻¹ Y */
} block;

static void carve(scratch *memory, const rvm_rows *rows, block *own)
{
    own->kernel = scratch_doubles(memory, own->count * radial_padded(own->count));
    own->square = scratch_doubles(memory, own->count * own->count);
    own->scaled = scratch_doubles(memory, own->count * rows->columns);
    own->products = scratch_doubles(memory, own->count * rows->columns);
    own->solved = scratch_doubles(memory, own->count * rows->outputs);
}

static fitd_status lay_out(fitd_run *scope, const gp_model *self, const fitd_table *inputs, const block *own)
{
    size_t count = own->count, columns = inputs->columns, stride = radial_padded(count);
    radial_centres centres;
    if (basis_centres(scope, *inputs, self->gamma, &centres) != FITD_OK)
        return fitd_status_of(scope);
    for (size_t first = 0; first < count && fitd_check(scope) == FITD_OK; first += RADIAL_PANEL) {
        size_t end = first + RADIAL_PANEL < count ? first + RADIAL_PANEL : count;
        centres.padded = first + RADIAL_PANEL; /* the lower triangle is enough */
        radial_chosen()->distances(&centres, fitd_row(inputs, first), end - first, own->kernel + first * stride,
                                   stride);
        for (size_t i = first; i < end; i++) {
            radial_chosen()->decay(own->kernel + i * stride, centres.padded);
            memcpy(own->square + i * count, own->kernel + i * stride, i * sizeof(double));
            own->square[i * count + i] = 1 + self->noise;
            for (size_t j = 0; j < columns; j++)
                own->scaled[i * columns + j] = (fitd_row(inputs, i)[j] - self->rows->means[j]) * sqrt(self->gamma[j]);
        }
    }
    return fitd_status_of(scope);
}

/* Of the entries below the diagonal, those whose two rows differ in a column. */
static double sum_where_levels_differ(const fitd_table *inputs, size_t column, const block *own)
{
    double *levels = own->products, sum = 0;
    for (size_t i = 0; i < own->count; i++) {
        const double *entries = own->square + i * own->count;
        levels[i] = fitd_row(inputs, i)[column];
        for (size_t l = 0; l < i; l++)
            sum += entries[l] * (levels[l] != levels[i]);
    }
    return sum;
}

/* Writes ½ tr W dC for the W in `square`. With P = W times the kernel, entry by entry, Σ Pᵢₗ (xᵢ − xₗ)² = 2 Σ xᵢ (xᵢ Σₗ
 * Pᵢₗ − (P x)ᵢ). */
static void find_gradient(const gp_model *self, const fitd_table *inputs, const block *own, double *gradient)
{
    size_t count = own->count, columns = inputs->columns;
    for (size_t i = 0; i < count; i++) {
        double *line = own->square + i * count;
        gradient[columns] += (self->noise - LEAST_NOISE) * line[i] / 2;
        line[i] = 0;
        for (size_t l = 0; l < i; l++)
            line[l] *= own->kernel[i * radial_padded(count) + l];
    }
    linalg_mirror(count, own->square);
    linalg_product(view_dense(own->square, count, count), false, view_dense(own->scaled, count, columns), 0,
                   view_dense(own->products, count, columns));
    for (size_t i = 0; i < count; i++) {
        double sum = 0;
        for (size_t l = 0; l < count; l++)
            sum += own->square[i * count + l];
        for (size_t j = 0, cell = i * columns; j < columns; j++, cell++)
            gradient[j] -= own->scaled[cell] * (own->scaled[cell] * sum - own->products[cell]);
    }
    for (size_t j = 0; j < columns; j++)
        if (fitd_levels(inputs, j))
            gradient[j] = -self->gamma[j] * sum_where_levels_differ(inputs, j, own);
}

static fitd_status add_block(fitd_run *scope, void *context, size_t index, void *memory, double *sums)
{
    const gp_model *self = context;
    const rvm_rows *rows = self->rows;
    size_t begin = fitd_block_begin(self->blocks, index), count = fitd_block_end(self->blocks, index) - begin;
    fitd_table inputs = {count, rows->columns, rows->inputs + begin * rows->columns, rows->levels};
    block own = {.count = count};
    carve(&(scratch){.block = memory}, rows, &own);
    double *evidence = &sums[rows->columns + 1], misfit = 0, outputs = (double)rows->outputs;
    *evidence = -INFINITY;
    if (lay_out(scope, self, &inputs, &own) != FITD_OK || !linalg_cholesky(count, own.square))
        return fitd_status_of(scope);
    for (size_t k = 0; k < rows->outputs; k++) {
        const double *target = self->targets + k * rows->count + begin;
        linalg_solve_factored(count, own.square, memcpy(own.solved + k * count, target, count * sizeof(double)));
        misfit += linalg_dot(count, target, own.solved + k * count);
    }
    if (!(misfit > 0))
        return FITD_OK;
    *evidence = -outputs * ((double)count * log(misfit) + linalg_log_determinant(count, own.square)) / 2;
    linalg_invert_factored(count, own.square);
    linalg_add_square(-(double)count / misfit, view_dense(own.solved, rows->outputs, count),
                      view_dense(own.square, count, count));
    find_gradient(self, &inputs, &own, sums);
    for (size_t j = 0; j <= rows->columns; j++)
        sums[j] *= -outputs;
    return FITD_OK;
}

static fitd_status evaluate(fitd_run *run, void *context, const double *point, double *value, double *gradient)
{
    gp_model *self = context;
    size_t columns = self->rows->columns;
    for (size_t j = 0; j < columns; j++)
        self->gamma[j] = self->start[j] * exp(point[j]);
    self->noise = LEAST_NOISE + FIRST_NOISE * exp(point[columns]);
    scratch measure = {0};
    carve(&measure, self->rows, &(block){.count = self->blocks.size});
    if (reduce(run, &(reduction){self->blocks.count, columns + 2, measure.used, add_block, .context = self},
               self->sums) != FITD_OK)
        return fitd_status_of(run);
    *value = self->sums[columns + 1];
    for (size_t j = 0; j <= columns; j++) {
        double precision = j < columns ? pow(point[j] > 0 ? RISING_SD : FALLING_SD, -2) : 0;
        gradient[j] = self->sums[j] - precision * point[j];
        *value -= precision * point[j] * point[j] / 2;
    }
    return FITD_OK;
}

static fitd_status learn(fitd_run *scope, const rvm_rows *rows, double *gamma)
{
    size_t size = rows->columns + 1;
    gp_model self = {.rows = rows,
                     .blocks = fitd_cut(rows->count, 1, (rows->count + GP_BLOCK - 1) / GP_BLOCK),
                     .start = fitd_copy(scope, gamma, rows->columns, sizeof(double)),
                     .gamma = gamma,
                     .targets = fitd_alloc(scope, rows->count, rows->outputs * sizeof(double)),
                     .sums = fitd_alloc(scope, size + 1, sizeof(double))};
    double *point = fitd_alloc_zero(scope, size, sizeof(double)), value;
    if (fitd_failed(scope))
        return fitd_status_of(scope);
    for (size_t k = 0; k < rows->outputs; k++) {
        double mean = 0;
        for (size_t i = 0; i < rows->count; i++)
            mean += rows->targets[i * rows->outputs + k] / rows->count;
        for (size_t i = 0; i < rows->count; i++)
            self.targets[k * rows->count + i] = rows->targets[i * rows->outputs + k] - mean;
    }
    smooth_function evidence = {size, evaluate, NULL, &self, .longest_step = 2, WIDTH_TOLERANCE, MOST_STEPS};
    return quasi_newton_maximise(scope, &evidence, point, &value);
}

fitd_status gp_widths_learn(fitd_run *run, const rvm_rows *rows, double *gamma)
{
    rvm_rows sample = rows_sample(rows, SEARCH_SAMPLE);
    fitd_run scope;
    fitd_scope_open(&scope, run);
    return fitd_scope_close(&scope, learn(&scope, &sample, gamma));
}
