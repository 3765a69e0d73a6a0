/* Learning widths by automatic relevance determination.
 *
 * The machine's own evidence guides widths badly: its few vectors are tuned to the widths they were found with. A
 * Gaussian process has no such choice to make. It is fitted to a few blocks of rows, taken as independent, with the
 * targets or class indicators Y, centred, as K outputs. With C = (kernel + η I) for each block, and the signal's variance
 * at its best value q / (N K), where q = Σ tr Yᵀ C⁻¹ Y,
 *
 *     log evidence = −½ N K log q − ½ K Σ log det C + a constant,
 *     its change   = ½ Σ tr W dC,    W = (N K / q) C⁻¹ Y Yᵀ C⁻¹ − K C⁻¹.
 *
 * The point that is climbed holds log (γ / its start) for each column, and then log η. */
#include "rvm/process.h"

#include <math.h>
#include <string.h>

#include "base/linalg.h"
#include "rvm/basis.h"
#include "rvm/climb.h"

enum { BLOCK = 300, MOST_BLOCKS = 4, MOST_STEPS = 60 };

static const double FIRST_NOISE = 0.05, LEAST_NOISE = 1e-8; /* η */
static const double PRIOR_SD = 4; /* of each coordinate: weak, but it keeps a width that the data ignores finite */
static const double LONGEST_STEP = 2, TOLERANCE = 0.02;

/* One block's terms. Those of the gradient are kept apart, since N K / q is known only when all blocks are done. */
typedef struct terms {
    double misfit, log_determinant; /* the second is NaN if C is singular */
    double *fit_slopes, *volume_slopes;
} terms;

typedef struct process {
    const rvm_rows *rows;
    fitd_blocks blocks;
    const double *start;
    double *gamma, *targets, noise;
    size_t evaluations;
    terms terms[MOST_BLOCKS];
} process;

/* slopes = tr M dC for each coordinate, where M is symmetric, given by its lower triangle, and spoilt. With P = M times the
 * kernel, entry by entry, Σ Pᵢₗ (xᵢ − xₗ)² = 2 Σ xᵢ (xᵢ Σₗ Pᵢₗ − (P x)ᵢ). */
static void find_slopes(const process *self, rvm_view scaled, const double *kernel, size_t stride, double *matrix,
                        double *products, double *slopes)
{
    size_t count = scaled.rows, columns = scaled.columns;
    memset(slopes, 0, (columns + 1) * sizeof(double));
    for (size_t i = 0; i < count; i++) {
        slopes[columns] += (self->noise - LEAST_NOISE) * matrix[i * count + i];
        matrix[i * count + i] = 0;
        for (size_t l = 0; l < i; l++)
            matrix[i * count + l] *= kernel[i * stride + l];
    }
    linalg_mirror(count, matrix);
    product_general(view_dense(matrix, count, count), false, scaled, 0, view_dense(products, count, columns));
    for (size_t i = 0; i < count; i++) {
        double sum = 0;
        for (size_t l = 0; l < count; l++)
            sum += matrix[i * count + l];
        for (size_t j = 0, cell = i * columns; j < columns; j++, cell++)
            slopes[j] -= 2 * scaled.values[cell] * (scaled.values[cell] * sum - products[cell]);
    }
}

static fitd_status evaluate_block(fitd_run *scope, void *context, size_t index, void *scratch)
{
    process *self = context;
    const rvm_rows *rows = self->rows;
    terms *own = &self->terms[index];
    size_t begin = fitd_block_begin(self->blocks, index), count = fitd_block_end(self->blocks, index) - begin;
    size_t columns = rows->columns, outputs = rows->outputs, stride = radial_padded(count);
    double *kernel = scratch, *factor = kernel + count * stride, *inverse = factor + count * count;
    double *solved = inverse + count * count, *scaled = solved + count * outputs, *products = scaled + count * columns;
    rvm_dictionary dictionary = {.columns = columns, .centres = rows_input(rows, begin), .gamma = self->gamma};
    radial_centres centres;
    if (basis_centres(scope, &dictionary, NULL, count, 0, &centres) != FITD_OK)
        return scope->error.status;
    radial_chosen()->distances(&centres, dictionary.centres, count, kernel, stride);
    radial_chosen()->decay(kernel, count * stride);
    for (size_t i = 0; i < count; i++) {
        memcpy(factor + i * count, kernel + i * stride, count * sizeof(double));
        factor[i * count + i] += self->noise;
        for (size_t j = 0; j < columns; j++)
            scaled[i * columns + j] = (rows_input(rows, begin + i)[j] - rows->centres[j]) * sqrt(self->gamma[j]);
    }
    own->log_determinant = linalg_cholesky(count, factor) ? linalg_log_determinant(count, factor) : NAN;
    if (isnan(own->log_determinant) || fitd_check(scope) != FITD_OK)
        return scope->error.status;

    own->misfit = 0;
    for (size_t k = 0; k < outputs; k++) {
        const double *target = self->targets + k * rows->count + begin;
        product_solve(count, factor, memcpy(solved + k * count, target, count * sizeof(double)));
        own->misfit += product_dot(count, target, solved + k * count);
    }
    rvm_view inputs = view_dense(scaled, count, columns), square = view_dense(inverse, count, count);
    memset(inverse, 0, count * count * sizeof(double));
    product_add_square(1, view_dense(solved, outputs, count), square);
    find_slopes(self, inputs, kernel, stride, inverse, products, own->fit_slopes);
    linalg_invert_lower(count, factor);
    memset(inverse, 0, count * count * sizeof(double));
    product_add_square(1, view_dense(factor, count, count), square);
    find_slopes(self, inputs, kernel, stride, inverse, products, own->volume_slopes);
    return FITD_OK;
}

static void move_to(process *self, const double *point)
{
    for (size_t j = 0; j < self->rows->columns; j++)
        self->gamma[j] = self->start[j] * exp(point[j]);
    self->noise = LEAST_NOISE + FIRST_NOISE * exp(point[self->rows->columns]);
}

static fitd_status evaluate(fitd_run *run, void *context, const double *point, double *height, double *gradient)
{
    process *self = context;
    const rvm_rows *rows = self->rows;
    size_t size = radial_padded(self->blocks.size), doubles = size * (3 * size + rows->outputs + 2 * rows->columns);
    move_to(self, point);
    fitd_report(run, "widths", self->evaluations++, NAN);
    if (fitd_parallel(run, self->blocks.count, doubles * sizeof(double), evaluate_block, self) != FITD_OK)
        return run->error.status;
    double misfit = 0, log_determinant = 0, outputs = rows->outputs, cells = rows->count * outputs;
    for (size_t block = 0; block < self->blocks.count; block++) {
        misfit += self->terms[block].misfit;
        log_determinant += self->terms[block].log_determinant;
    }
    *height = -(cells * log(misfit) + outputs * log_determinant) / 2;
    if (!isfinite(*height)) {
        *height = -INFINITY;
        return FITD_OK;
    }
    for (size_t j = 0; j <= rows->columns; j++) {
        gradient[j] = -point[j] / (PRIOR_SD * PRIOR_SD);
        *height += gradient[j] * point[j] / 2;
        for (const terms *each = self->terms; each < self->terms + self->blocks.count; each++)
            gradient[j] += (cells / misfit * each->fit_slopes[j] - outputs * each->volume_slopes[j]) / 2;
    }
    return FITD_OK;
}

static fitd_status learn(fitd_run *scope, const rvm_rows *rows, double *gamma)
{
    size_t size = rows->columns + 1;
    process self = {.rows = rows,
                    .blocks = fitd_cut(rows->count, 1, (rows->count + BLOCK - 1) / BLOCK),
                    .start = fitd_copy(scope, gamma, rows->columns, sizeof(double)),
                    .gamma = gamma,
                    .targets = fitd_alloc(scope, rows->count, rows->outputs * sizeof(double))};
    double *point = fitd_alloc_zero(scope, size, sizeof(double)), height;
    for (size_t block = 0; block < self.blocks.count; block++)
        self.terms[block] = (terms){.fit_slopes = fitd_alloc(scope, size, sizeof(double)),
                                    .volume_slopes = fitd_alloc(scope, size, sizeof(double))};
    if (fitd_failed(scope))
        return scope->error.status;
    for (size_t k = 0; k < rows->outputs; k++) {
        double mean = 0;
        for (size_t i = 0; i < rows->count; i++)
            mean += rows->targets[i * rows->outputs + k] / rows->count;
        for (size_t i = 0; i < rows->count; i++)
            self.targets[k * rows->count + i] = rows->targets[i * rows->outputs + k] - mean;
    }
    rvm_hill hill = {size, evaluate, NULL, &self, LONGEST_STEP, TOLERANCE, MOST_STEPS};
    return climb(scope, &hill, point, &height);
}

fitd_status process_learn_widths(fitd_run *run, const rvm_rows *rows, double *gamma)
{
    rvm_rows sample = rows_sample(rows, BLOCK * MOST_BLOCKS);
    fitd_run scope;
    fitd_scope_open(&scope, run);
    return fitd_scope_close(&scope, learn(&scope, &sample, gamma));
}
