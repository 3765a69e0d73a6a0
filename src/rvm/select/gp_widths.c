/* Learning widths by automatic relevance determination.
 *
 * The machine's own evidence guides widths badly: its few vectors are tuned to the widths they were found with. A
 * Gaussian process has no such choice to make. It is fitted to a few blocks of rows, taken as independent, with the
 * targets or class indicators Y, centred, as K outputs. With C = (kernel + η I) for each block, and the signal's
 * variance at its best value q / (N K), where q = Σ tr Yᵀ C⁻¹ Y,
 *
 *     log evidence = −½ N K log q − ½ K Σ log det C + a constant,
 *     its change   = ½ Σ tr W dC,    W = (N K / q) C⁻¹ Y Yᵀ C⁻¹ − K C⁻¹.
 *
 * The optimiser's coordinates are log (γ / its start) for each column, and then log η. */
#include "rvm/select/select.h"

#include <math.h>
#include <string.h>

#include "base/scratch.h"
#include "rvm/solver/quasi_newton.h"

enum { BLOCK = 300, MOST_BLOCKS = 4, MOST_STEPS = 60 };

static const double FIRST_NOISE = 0.05, LEAST_NOISE = 1e-8; /* η */
static const double LONGEST_STEP = 2, TOLERANCE = 0.005;

/* The prior's sd for a coordinate, above its start and below. A column that does not matter adds to the error until its
 * γ is all but 0, so the prior hardly resists that way; it only keeps the width finite. */
static const double RISING_SD = 4, FALLING_SD = 30;

/* One block's terms. Those of the gradient are kept apart, since N K / q is known only when all blocks are done. */
typedef struct terms {
    double misfit, log_determinant; /* the second is NaN if C is singular */
    double *fit_slopes, *volume_slopes;
} terms;

typedef struct gp_model {
    const rvm_rows *rows;
    fitd_blocks blocks;
    const double *start;
    double *gamma, *targets, noise;
    size_t evaluations;
    terms terms[MOST_BLOCKS];
} gp_model;

/* A block's scratch. The first three are count × count, and the others count × columns. */
typedef struct block {
    size_t count;
    double *kernel, *factor, *square;
    double *scaled, *products; /* the first is √γ times the centred inputs */
} block;

/* Returns room for C⁻¹ Y. */
static double *carve(scratch *memory, const rvm_rows *rows, block *own)
{
    own->kernel = scratch_doubles(memory, own->count * radial_padded(own->count));
    own->factor = scratch_doubles(memory, own->count * own->count);
    own->square = scratch_doubles(memory, own->count * own->count);
    own->scaled = scratch_doubles(memory, own->count * rows->columns);
    own->products = scratch_doubles(memory, own->count * rows->columns);
    return scratch_doubles(memory, own->count * rows->outputs);
}

/* slopes = tr (RᵀR dC) for each coordinate, given the `root` R. With P = RᵀR times the kernel, entry by entry,
 * Σ Pᵢₗ (xᵢ − xₗ)² = 2 Σ xᵢ (xᵢ Σₗ Pᵢₗ − (P x)ᵢ). */
static void find_slopes(const gp_model *self, const block *own, matrix_view root, double *slopes)
{
    size_t count = own->count, columns = self->rows->columns;
    double *square = memset(own->square, 0, count * count * sizeof(double));
    linalg_add_square(1, root, view_dense(square, count, count));
    memset(slopes, 0, (columns + 1) * sizeof(double));
    for (size_t i = 0; i < count; i++) {
        slopes[columns] += (self->noise - LEAST_NOISE) * square[i * count + i];
        square[i * count + i] = 0;
        for (size_t l = 0; l < i; l++)
            square[i * count + l] *= own->kernel[i * radial_padded(count) + l];
    }
    linalg_mirror(count, square);
    linalg_product(view_dense(square, count, count), false, view_dense(own->scaled, count, columns), 0,
                   view_dense(own->products, count, columns));
    for (size_t i = 0; i < count; i++) {
        double sum = 0;
        for (size_t l = 0; l < count; l++)
            sum += square[i * count + l];
        for (size_t j = 0, cell = i * columns; j < columns; j++, cell++)
            slopes[j] -= 2 * own->scaled[cell] * (own->scaled[cell] * sum - own->products[cell]);
    }
}

/* Sets the block's kernel and scaled inputs, and puts C in its `factor`. */
static fitd_status lay_out(fitd_run *scope, const gp_model *self, size_t begin, const block *own)
{
    const rvm_rows *rows = self->rows;
    size_t count = own->count, columns = rows->columns, stride = radial_padded(count);
    radial_centres centres;
    if (basis_centres(scope, (fitd_table){count, columns, rows->inputs + begin * columns, NULL}, self->gamma,
                      &centres) != FITD_OK)
        return fitd_status_of(scope);
    for (size_t i = 0; i < count && fitd_check(scope) == FITD_OK; i++) {
        const double *row = rows_input(rows, begin + i);
        double *line = own->kernel + i * stride;
        centres.padded = radial_padded(i + 1); /* the lower triangle is enough */
        radial_chosen()->distances(&centres, row, 1, line, stride);
        radial_chosen()->decay(line, centres.padded);
        memcpy(own->factor + i * count, line, i * sizeof(double));
        own->factor[i * count + i] = 1 + self->noise;
        for (size_t j = 0; j < columns; j++)
            own->scaled[i * columns + j] = (row[j] - rows->means[j]) * sqrt(self->gamma[j]);
    }
    return fitd_status_of(scope);
}

static fitd_status evaluate_block(fitd_run *scope, void *context, size_t index, void *memory)
{
    gp_model *self = context;
    const rvm_rows *rows = self->rows;
    terms *found = &self->terms[index];
    size_t begin = fitd_block_begin(self->blocks, index), count = fitd_block_end(self->blocks, index) - begin;
    block own = {.count = count};
    double *solved = carve(&(scratch){.block = memory}, rows, &own);
    if (lay_out(scope, self, begin, &own) != FITD_OK)
        return fitd_status_of(scope);
    found->log_determinant = linalg_cholesky(count, own.factor) ? linalg_log_determinant(count, own.factor) : NAN;
    if (isnan(found->log_determinant))
        return FITD_OK;

    found->misfit = 0;
    for (size_t k = 0; k < rows->outputs; k++) {
        const double *target = self->targets + k * rows->count + begin;
        linalg_solve_factored(count, own.factor, memcpy(solved + k * count, target, count * sizeof(double)));
        found->misfit += linalg_dot(count, target, solved + k * count);
    }
    find_slopes(self, &own, view_dense(solved, rows->outputs, count), found->fit_slopes);
    linalg_invert_lower(count, own.factor);
    find_slopes(self, &own, view_dense(own.factor, count, count), found->volume_slopes);
    return FITD_OK;
}

static void move_to(gp_model *self, const double *point)
{
    for (size_t j = 0; j < self->rows->columns; j++)
        self->gamma[j] = self->start[j] * exp(point[j]);
    self->noise = LEAST_NOISE + FIRST_NOISE * exp(point[self->rows->columns]);
}

static fitd_status evaluate(fitd_run *run, void *context, const double *point, double *value, double *gradient)
{
    gp_model *self = context;
    const rvm_rows *rows = self->rows;
    scratch measure = {0};
    carve(&measure, rows, &(block){.count = self->blocks.size});
    move_to(self, point);
    fitd_report(run, "widths", self->evaluations++, NAN);
    if (fitd_parallel(run, self->blocks.count, measure.used, evaluate_block, self) != FITD_OK)
        return fitd_status_of(run);
    double misfit = 0, log_determinant = 0, outputs = rows->outputs, cells = rows->count * outputs;
    for (size_t b = 0; b < self->blocks.count; b++) {
        misfit += self->terms[b].misfit;
        log_determinant += self->terms[b].log_determinant;
    }
    *value = -(cells * log(misfit) + outputs * log_determinant) / 2;
    if (!isfinite(*value)) {
        *value = -INFINITY;
        return FITD_OK;
    }
    for (size_t j = 0; j <= rows->columns; j++) {
        double sd = point[j] > 0 ? RISING_SD : FALLING_SD;
        gradient[j] = -point[j] / (sd * sd);
        *value += gradient[j] * point[j] / 2;
        for (const terms *each = self->terms; each < self->terms + self->blocks.count; each++)
            gradient[j] += (cells / misfit * each->fit_slopes[j] - outputs * each->volume_slopes[j]) / 2;
    }
    return FITD_OK;
}

static fitd_status learn(fitd_run *scope, const rvm_rows *rows, double *gamma)
{
    size_t size = rows->columns + 1;
    gp_model self = {.rows = rows,
                     .blocks = fitd_cut(rows->count, 1, (rows->count + BLOCK - 1) / BLOCK),
                     .start = fitd_copy(scope, gamma, rows->columns, sizeof(double)),
                     .gamma = gamma,
                     .targets = fitd_alloc(scope, rows->count, rows->outputs * sizeof(double))};
    double *point = fitd_alloc_zero(scope, size, sizeof(double)), value;
    for (size_t b = 0; b < self.blocks.count; b++)
        self.terms[b] = (terms){.fit_slopes = fitd_alloc(scope, size, sizeof(double)),
                                .volume_slopes = fitd_alloc(scope, size, sizeof(double))};
    if (fitd_failed(scope))
        return fitd_status_of(scope);
    for (size_t k = 0; k < rows->outputs; k++) {
        double mean = 0;
        for (size_t i = 0; i < rows->count; i++)
            mean += rows->targets[i * rows->outputs + k] / rows->count;
        for (size_t i = 0; i < rows->count; i++)
            self.targets[k * rows->count + i] = rows->targets[i * rows->outputs + k] - mean;
    }
    smooth_function evidence = {size, evaluate, NULL, &self, LONGEST_STEP, TOLERANCE, MOST_STEPS};
    return quasi_newton_maximise(scope, &evidence, point, &value);
}

fitd_status gp_widths_learn(fitd_run *run, const rvm_rows *rows, double *gamma)
{
    rvm_rows sample = rows_sample(rows, BLOCK * MOST_BLOCKS);
    fitd_run scope;
    fitd_scope_open(&scope, run);
    return fitd_scope_close(&scope, learn(&scope, &sample, gamma));
}
