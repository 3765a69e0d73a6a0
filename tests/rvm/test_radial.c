/* Each instruction set's radial functions against plain loops. */
#include <math.h>

#include "base/random.h"
#include "simd/radial.h"
#include "support/suite.h"

enum { ROWS = 19, CENTRES = 21, PADDED = 24, STRIDE = 32, MOST_COLUMNS = 9 };

static void fill(double *values, size_t count, double offset, uint64_t key)
{
    random_stream stream = random_open(1, key, 0);
    for (size_t i = 0; i < count; i++)
        values[i] = offset + 3 * random_uniform(&stream);
}

static void check_distances(const radial_kernels *kernels, size_t columns, const size_t *levels)
{
    double rows[ROWS * MOST_COLUMNS], points[CENTRES * MOST_COLUMNS], gamma[MOST_COLUMNS];
    double panels[PADDED * MOST_COLUMNS] = {0}, lines[ROWS * STRIDE];
    fill(rows, ROWS * columns, 1.7e9, 0);
    fill(points, CENTRES * columns, 1.7e9, 1);
    fill(gamma, columns, 0, 2);
    for (size_t cell = 0; levels && cell < CENTRES * columns; cell++)
        points[cell] = cell % 5 ? points[cell] : rows[cell % columns];
    for (size_t c = 0; c < CENTRES; c++)
        radial_place(panels, columns, c, points + c * columns);
    kernels->distances(&(radial_centres){PADDED, columns, gamma, levels, panels}, rows, ROWS, lines, STRIDE);
    for (size_t i = 0; i < ROWS; i++) {
        for (size_t c = 0; c < CENTRES; c++) {
            double sum = 0;
            for (size_t j = 0; j < columns; j++) {
                double difference = rows[i * columns + j] - points[c * columns + j];
                sum += gamma[j] * (levels && levels[j] ? difference != 0 : difference * difference);
            }
            ck_assert_double_le(fabs(lines[i * STRIDE + c] - sum), 1e-14 * sum);
        }
    }
}

START_TEST(distances_between_timestamps_keep_their_digits)
{
    for (size_t columns = 1; columns <= MOST_COLUMNS; columns++)
        check_distances(SIMD_PICK(radial, (simd_level)_i), columns, NULL);
}
END_TEST

START_TEST(levels_are_equal_or_one_apart)
{
    check_distances(SIMD_PICK(radial, (simd_level)_i), 4, (size_t[]){3, 0, 0, 2});
}
END_TEST

/* Rasmussen and Williams, equation 4.17, with the length scale 1 / √2. */
START_TEST(matern_is_the_kernel_of_smoothness_five_halves)
{
    const double distances[8] = {0, 1e-300, 0.01, 0.5, 4, 600, 1e300, INFINITY};
    double values[8];
    for (size_t i = 0; i < 8; i++)
        values[i] = distances[i];
    SIMD_PICK(radial, (simd_level)_i)->matern(values, 8);
    for (size_t i = 0; i < 8; i++) {
        double r = sqrt(2 * distances[i]), wanted = i < 6 ? (1 + sqrt(5) * r + 5 * r * r / 3) * exp(-sqrt(5) * r) : 0;
        ck_assert_double_le(fabs(values[i] - wanted), 1e-13 * wanted);
    }
}
END_TEST

START_TEST(decay_is_the_exponential_as_far_as_the_horizon)
{
    const double distances[16] = {0, 1e-300, 0.5, 1, 30, 79.9, 80.1, 700, 81, 90, 100, 750, 1e5, 1e300, 99, INFINITY};
    double values[16];
    for (size_t i = 0; i < 16; i++)
        values[i] = distances[i];
    SIMD_PICK(radial, (simd_level)_i)->decay(values, 16);
    for (size_t i = 0; i < 16; i++) {
        double wanted = distances[i] < RADIAL_HORIZON ? exp(-distances[i]) : 0;
        ck_assert_double_le(fabs(values[i] - wanted), 4e-16 * wanted);
    }
}
END_TEST

START_TEST(scaling_and_dot_products_match_plain_loops)
{
    const radial_kernels *kernels = SIMD_PICK(radial, (simd_level)_i);
    double a[PADDED], b[PADDED], sum = 0;
    fill(a, PADDED, 0, 3);
    fill(b, PADDED, 0, 4);
    for (size_t i = 0; i < PADDED; i++)
        sum += 0.3 * a[i] * b[i];
    kernels->scale(a, PADDED, 0.3);
    ck_assert_double_eq_tol(kernels->dot(a, b, PADDED), sum, 1e-14 * sum);
}
END_TEST

void add_tests(TCase *tests)
{
    int levels = (int)simd_best() + 1;
    tcase_add_loop_test(tests, distances_between_timestamps_keep_their_digits, 0, levels);
    tcase_add_loop_test(tests, levels_are_equal_or_one_apart, 0, levels);
    tcase_add_loop_test(tests, matern_is_the_kernel_of_smoothness_five_halves, 0, levels);
    tcase_add_loop_test(tests, decay_is_the_exponential_as_far_as_the_horizon, 0, levels);
    tcase_add_loop_test(tests, scaling_and_dot_products_match_plain_loops, 0, levels);
}
