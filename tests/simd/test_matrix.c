/* Every build of the loops over small matrices that this CPU can run, against GSL and plain loops. */
#include <math.h>
#include <string.h>

#include <gsl/gsl_linalg.h>

#include "base/random.h"
#include "simd/matrix.h"
#include "support/suite.h"

enum { CELLS = SMALL_MATRIX * SMALL_MATRIX };

typedef struct bench {
    const matrix_kernels *kernels;
    size_t size;
    double matrix[CELLS], scales[SMALL_MATRIX]; /* positive definite, with about these deviations */
    random_stream stream;
} bench;

/* Runs a check at each level and size, with columns whose units differ by up to 10^`digits`. */
static void for_every_size(double digits, void (*check)(bench *))
{
    static bench self;
    static double root[CELLS];
    for (size_t n = self.size = 1; n <= SMALL_MATRIX; n = self.size += n < 18 ? 1 : 23) {
        self.stream = random_open(2, n, 0);
        for (size_t at = 0; at < n * n; at++)
            root[at] = random_normal(&self.stream) / sqrt((double)n);
        for (size_t i = 0; i < n; i++)
            self.scales[i] = pow(10, digits * random_uniform(&self.stream));
        for (size_t at = 0; at < n * n; at++) {
            size_t i = at / n, j = at % n;
            double sum = i == j;
            for (size_t k = 0; k < n; k++)
                sum += root[i * n + k] * root[j * n + k];
            self.matrix[at] = sum * (self.scales[i] * self.scales[j]);
        }
        for (simd_level level = SIMD_BASELINE; level <= simd_best(); level++) {
            self.kernels = SIMD_PICK(matrix_kernels, level);
            check(&self);
        }
    }
}

static void close_to(double got, double wanted, double scale)
{
    if (!(fabs(got - wanted) <= 1e-12 * scale))
        ck_abort_msg("%.17g, not %.17g", got, wanted);
}

static void check_factors(bench *self)
{
    static double wanted[CELLS], cholesky[CELLS], alone[CELLS], inverse[CELLS], pivots[SMALL_MATRIX];
    size_t n = self->size, bytes = n * n * sizeof(double);
    gsl_matrix_view view = gsl_matrix_view_array(memcpy(wanted, self->matrix, bytes), n, n);
    gsl_linalg_cholesky_decomp1(&view.matrix);
    ck_assert(self->kernels->factorise(n, memcpy(alone, self->matrix, bytes), alone, NULL, pivots));
    ck_assert(self->kernels->factorise(n, memcpy(inverse, self->matrix, bytes), cholesky, inverse, pivots));
    for (size_t at = 0; at < n * n; at++) {
        size_t i = at / n, j = at % n;
        close_to(i == j ? 1 / cholesky[at] : cholesky[at], j <= i ? wanted[at] : 0, self->scales[i]);
        close_to(alone[at], cholesky[at], 0);
        close_to(sqrt(pivots[i]), wanted[i * n + i], self->scales[i]);
    }
    gsl_linalg_cholesky_invert(&view.matrix);
    for (size_t at = 0; at < n * n; at++)
        close_to(inverse[at], wanted[at], 1 / (self->scales[at / n] * self->scales[at % n]));
}

START_TEST(factors_and_inverses_are_gsl_s_in_any_units)
{
    for_every_size(_i * 40, check_factors);
}
END_TEST

static void check_refusals(bench *self)
{
    static double spoilt[CELLS], pivots[SMALL_MATRIX];
    const double faults[] = {-1, NAN, INFINITY};
    size_t n = self->size;
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        memcpy(spoilt, self->matrix, n * n * sizeof(double));
        spoilt[n * n - 1] = faults[i];
        ck_assert(!self->kernels->factorise(n, spoilt, spoilt, NULL, pivots));
    }
}

START_TEST(a_matrix_that_is_not_finite_and_positive_definite_is_refused)
{
    for_every_size(0, check_refusals);
}
END_TEST

static void check_blend_and_form(bench *self)
{
    static double other[CELLS + 1], before[CELLS], x[SMALL_MATRIX];
    size_t n = self->size;
    double form = 0;
    for (size_t at = 0; at < n * n; at++)
        x[at % n] = other[at] = before[at] = random_normal(&self->stream);
    other[n * n] = 7;
    self->kernels->blend(n, (matrix_term){2, self->matrix}, (matrix_term){3, other}, (matrix_term){5, x}, other);
    for (size_t at = 0; at < n * n; at++) {
        close_to(other[at], 2 * self->matrix[at] + 3 * before[at] + 5 * x[at / n] * x[at % n], 1);
        form += x[at / n] * self->matrix[at] * x[at % n];
    }
    ck_assert_double_eq(other[n * n], 7);
    close_to(self->kernels->quadratic_form(n, self->matrix, x), form, form);
}

START_TEST(blends_and_quadratic_forms_are_their_formulas)
{
    for_every_size(0, check_blend_and_form);
}
END_TEST

/* With one matrix and unequal costs, each turn is one of Jacobi's, so the axes end as its eigenvectors. */
static void check_turns(bench *self)
{
    static double axes[CELLS], products[CELLS], costs[SMALL_MATRIX];
    size_t n = self->size;
    turned_matrices turned = {1, n, axes, memcpy(products, self->matrix, n * n * sizeof(double))};
    for (size_t at = 0; at < n * n; at++)
        axes[at] = at / n == at % n;
    for (size_t i = 0; i < n; i++)
        costs[i] = (double)i + 1;
    for (size_t round = 0; round < 12; round++)
        for (size_t axis = 0; axis < n; axis++)
            self->kernels->turn_axis(&turned, costs, axis);
    double last = INFINITY;
    for (const double *axis = axes; axis < axes + n * n; axis += n) {
        double value = self->kernels->quadratic_form(n, self->matrix, axis);
        ck_assert_double_lt(value, last);
        for (size_t i = 0; i < n; i++) {
            double image = 0;
            for (size_t j = 0; j < n; j++)
                image += self->matrix[i * n + j] * axis[j];
            close_to(image, value * axis[i], 1);
        }
        last = value;
    }
}

START_TEST(the_axes_of_one_matrix_turn_to_its_eigenvectors_with_the_largest_at_the_least_cost)
{
    for_every_size(0, check_turns);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, factors_and_inverses_are_gsl_s_in_any_units, 0, 2);
    tcase_add_test(tests, a_matrix_that_is_not_finite_and_positive_definite_is_refused);
    tcase_add_test(tests, blends_and_quadratic_forms_are_their_formulas);
    tcase_add_test(tests, the_axes_of_one_matrix_turn_to_its_eigenvectors_with_the_largest_at_the_least_cost);
}
