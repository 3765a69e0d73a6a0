/* Every build of the pass in single precision that this CPU can run, against plain loops in double precision. */
#include <math.h>

#include "base/random.h"
#include "simd/float32.h"
#include "support/suite.h"

enum { PARTS = 5, WIDEST = 14, SUMS = PARTS * (WIDEST + 4) * (WIDEST + 4) };
static const size_t ROW_COUNTS[] = {1, 47, TILE_ROWS, TILE_ROWS + 1, FLOAT32_ROWS - 1, FLOAT32_ROWS};
static const double CENTRE = 1e6, SCALE = 0.25;

typedef struct bench {
    float32_mixture mixture;
    double centres[WIDEST], scales[WIDEST], cells[WIDEST * FLOAT32_ROWS], weights[FLOAT32_ROWS];
    float means[PARTS * WIDEST], cholesky[PARTS * WIDEST * WIDEST], offsets[PARTS];
} bench;

static double *cell(bench *self, size_t row, size_t column)
{
    return &self->cells[(row / TILE_ROWS * self->mixture.columns + column) * TILE_ROWS + row % TILE_ROWS];
}

/* Rows lie about the components in turn, which are `gap` apart. What follows the rows must not be read. */
static void draw(bench *self, size_t rows, size_t d, bool diagonal, double gap)
{
    random_stream stream = random_open(rows, d, diagonal);
    self->mixture =
        (float32_mixture){PARTS, d, diagonal, self->centres, self->scales, self->means, self->cholesky, self->offsets};
    for (size_t j = 0; j < d; j++) {
        self->centres[j] = CENTRE;
        self->scales[j] = SCALE;
    }
    for (size_t k = 0; k < PARTS; k++)
        self->offsets[k] = (float)-random_uniform(&stream);
    for (size_t i = 0; i < PARTS * d; i++)
        self->means[i] = (float)(gap * random_normal(&stream));
    for (size_t i = 0; i < PARTS * d * d; i++)
        self->cholesky[i] =
            (float)(diagonal || i % d == i / d % d ? 0.7 + random_uniform(&stream) / 2 : random_normal(&stream) / 10);
    for (size_t row = 0; row < FLOAT32_ROWS; row++) {
        self->weights[row] = row < rows ? 2 * random_uniform(&stream) : NAN;
        for (size_t j = 0; j < d; j++)
            *cell(self, row, j) =
                row < rows ? CENTRE + (self->means[row % PARTS * d + j] + random_normal(&stream)) / SCALE : NAN;
    }
}

static double plain_term(const bench *self, size_t k, const double *t)
{
    size_t d = self->mixture.columns;
    double z[WIDEST], term = self->offsets[k];
    for (size_t i = 0; i < d; i++) {
        const float *line = self->cholesky + (k * d + i) * d;
        z[i] = t[i];
        for (size_t j = 0; !self->mixture.diagonal && j < i; j++)
            z[i] -= line[j] * z[j];
        z[i] *= self->mixture.diagonal ? self->cholesky[k * d + i] : line[i];
        term -= z[i] * z[i] / 2;
    }
    return term;
}

static void add_plainly(bench *self, size_t row, double weight, double *sums, row_totals *totals)
{
    size_t d = self->mixture.columns, width = sums_width(d);
    bool diagonal = self->mixture.diagonal;
    double t[PARTS][WIDEST], parts[PARTS], density = 0, largest = 0;
    for (size_t k = 0; k < PARTS; k++) {
        for (size_t j = 0; j < d; j++)
            t[k][j] = (*cell(self, row, j) - CENTRE) * SCALE - self->means[k * d + j];
        density += parts[k] = exp(plain_term(self, k, t[k]));
        largest = fmax(largest, parts[k]);
    }
    totals->log_likelihood += weight * log(density);
    totals->ambiguity -= weight * log(largest / density);
    for (size_t k = 0; k < PARTS; k++, sums += sums_size(d, diagonal)) {
        double share = weight * parts[k] / density;
        sums[0] += share;
        for (size_t i = 0; i < d; i++) {
            sums[SUMS_FIRST + i] += share * t[k][i];
            for (size_t j = diagonal ? i : 0; j <= i; j++)
                sums[SUMS_FIRST + width + (diagonal ? 0 : i * width) + j] += share * t[k][i] * t[k][j];
        }
    }
}

static void check(const float32_kernels *kernels, bench *self, size_t rows, bool weighted)
{
    static _Alignas(64) char work[(PARTS + 2 * WIDEST + 6) * COLUMN_BYTES];
    double got[SUMS] = {0}, wanted[SUMS] = {0}, slack = 1e-5 * (double)rows + 1e-5;
    row_totals got_totals = {0}, wanted_totals = {0};
    ck_assert_uint_le(float32_work_bytes(PARTS, self->mixture.columns, self->mixture.diagonal), sizeof work);
    kernels->add_rows(&self->mixture, self->cells, weighted ? self->weights : NULL, rows, got, &got_totals, work);
    for (size_t row = 0; row < rows; row++)
        add_plainly(self, row, weighted ? self->weights[row] : 1, wanted, &wanted_totals);
    ck_assert_double_eq_tol(got_totals.log_likelihood, wanted_totals.log_likelihood, slack);
    ck_assert_double_eq_tol(got_totals.ambiguity, wanted_totals.ambiguity, slack);
    ck_assert_double_ge(got_totals.ambiguity, 0);
    for (size_t i = 0; i < SUMS; i++)
        if (!(fabs(got[i] - wanted[i]) < slack))
            ck_abort_msg("sum %zu is %.9g, not %.9g", i, got[i], wanted[i]);
}

/* The case's bits choose diagonal covariances, weights, and components so far apart that most shares are 0. */
START_TEST(a_rough_pass_has_the_sums_of_an_exact_one_to_five_places)
{
    static bench self;
    for (simd_level level = SIMD_BASELINE; level <= simd_best(); level++) {
        for (size_t shape = 0; shape < WIDEST * (sizeof ROW_COUNTS / sizeof *ROW_COUNTS); shape++) {
            draw(&self, ROW_COUNTS[shape / WIDEST], shape % WIDEST + 1, _i & 1, _i & 4 ? 3 : 0.3);
            check(SIMD_PICK(float32_kernels, level), &self, ROW_COUNTS[shape / WIDEST], _i & 2);
        }
    }
}
END_TEST

/* Each row's sum is then the number of components, and a float could not hold the product of a tile's. */
START_TEST(components_that_coincide_share_every_row)
{
    enum { MANY = 500 };
    static _Alignas(64) char work[(MANY + 2) * COLUMN_BYTES];
    static float zeros[MANY], ones[MANY];
    static double cells[FLOAT32_ROWS], sums[MANY * 3 * SUMS_FIRST];
    for (size_t k = 0; k < MANY; k++)
        ones[k] = 1;
    float32_mixture mixture = {MANY, 1, true, (double[]){0}, (double[]){1}, zeros, ones, zeros};
    for (simd_level level = SIMD_BASELINE; level <= simd_best(); level++) {
        row_totals totals = {0};
        SIMD_PICK(float32_kernels, level)->add_rows(&mixture, cells, NULL, FLOAT32_ROWS, sums, &totals, work);
        ck_assert_double_eq_tol(totals.log_likelihood, FLOAT32_ROWS * log(MANY), 1e-3);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, components_that_coincide_share_every_row);
    tcase_add_loop_test(tests, a_rough_pass_has_the_sums_of_an_exact_one_to_five_places, 0, 8);
}
