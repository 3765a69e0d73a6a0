/* Every build of the mixture's inner loops that this CPU can run, against plain loops. */
#include <math.h>
#include <string.h>

#include "base/random.h"
#include "simd/mixture.h"
#include "support/suite.h"

enum { PARTS = 3, WIDEST = 27 };
static const size_t ROW_COUNTS[] = {1, 7, 24, 61, TILE_ROWS - 1, TILE_ROWS};

typedef struct bench {
    const mixture_kernels *kernels;
    tile rows;
    random_stream stream;
    _Alignas(64) double cells[WIDEST * TILE_ROWS], log_joint[PARTS * TILE_ROWS], work[(WIDEST + 5) * TILE_ROWS];
    double means[PARTS * WIDEST], variances[PARTS * WIDEST], cholesky[PARTS * WIDEST];
} bench;

static void close_to(double got, double wanted)
{
    if (!(fabs(got - wanted) <= 1e-11 * (1 + fabs(wanted))))
        ck_abort_msg("%.17g, not %.17g", got, wanted);
}

static double cell(const bench *self, size_t row, size_t column)
{
    return self->cells[column * TILE_ROWS + row];
}

static void draw(bench *self, double *values, size_t count, double low, double high)
{
    for (size_t i = 0; i < count; i++)
        values[i] = low + (high - low) * random_uniform(&self->stream);
}

/* Runs a check at each level, each number of columns and some awkward numbers of rows. */
static void for_every_shape(bool has_missing, void (*check)(bench *))
{
    static bench self;
    for (simd_level level = SIMD_BASELINE; level <= simd_best(); level++) {
        for (size_t shape = 0; shape < WIDEST * (sizeof ROW_COUNTS / sizeof *ROW_COUNTS); shape++) {
            self.kernels = SIMD_PICK(mixture_kernels, level);
            self.rows = (tile){self.cells, ROW_COUNTS[shape / WIDEST], shape % WIDEST + 1, has_missing, NULL};
            self.stream = random_open(1, shape, 0);
            draw(&self, self.cells, sizeof self.cells / sizeof(double), -2, 2);
            draw(&self, self.means, PARTS * WIDEST, -1, 1);
            draw(&self, self.variances, PARTS * WIDEST, 0.5, 2);
            for (size_t i = 0; i < PARTS * WIDEST; i++)
                self.cholesky[i] = 1 / sqrt(self.variances[i]);
            for (size_t i = 0; has_missing && i < WIDEST * TILE_ROWS; i++)
                self.cells[i] = random_uniform(&self.stream) < 0.2 ? NAN : self.cells[i];
            check(&self);
        }
    }
}

static void check_full_terms(bench *self)
{
    size_t d = self->rows.columns;
    double cholesky[WIDEST * WIDEST], z[WIDEST];
    draw(self, cholesky, d * d, -0.3, 0.3);
    for (size_t i = 0; i < d; i++)
        cholesky[i * d + i] = self->cholesky[i];
    self->kernels->full_log_joint(self->rows, self->means, cholesky, 1.5, self->log_joint, self->work);
    for (size_t row = 0; row < self->rows.rows; row++) {
        double wanted = 1.5;
        for (size_t i = 0; i < d; i++) {
            z[i] = cell(self, row, i) - self->means[i];
            for (size_t j = 0; j < i; j++)
                z[i] -= cholesky[i * d + j] * z[j];
            z[i] *= cholesky[i * d + i];
            wanted -= z[i] * z[i] / 2;
        }
        close_to(self->log_joint[row], wanted);
    }
}

static double plain_distance(const bench *self, size_t row, size_t k, const double *absent)
{
    double distance = 0;
    for (size_t j = 0, at = k * self->rows.columns; j < self->rows.columns; j++, at++) {
        double t = cell(self, row, j) - self->means[at];
        distance += !isnan(t) ? t * t / self->variances[at] : absent ? absent[at] : 0;
    }
    return distance;
}

static void check_diagonal_terms_and_nearest(bench *self)
{
    double absent[PARTS * WIDEST], offsets[PARTS] = {1, -2, 3}, distances[TILE_ROWS], nearest[TILE_ROWS] = {0};
    double weights[TILE_ROWS], cost = 0;
    draw(self, absent, PARTS * WIDEST, -1, 1);
    draw(self, weights, TILE_ROWS, 0, 2);
    draw(self, distances, TILE_ROWS, 1e9, 2e9);
    diagonal_components parts = {PARTS, self->means, self->variances, self->cholesky, absent, offsets};
    self->kernels->diagonal_log_joint(self->rows, &parts, self->log_joint);
    double got = self->kernels->approach(self->rows, &parts, weights, distances, nearest);
    for (size_t row = 0; row < self->rows.rows; row++) {
        double least = INFINITY;
        for (size_t k = 0; k < PARTS; k++) {
            close_to(self->log_joint[k * TILE_ROWS + row], offsets[k] - plain_distance(self, row, k, absent) / 2);
            least = fmin(least, plain_distance(self, row, k, NULL));
        }
        close_to(distances[row], least);
        close_to(plain_distance(self, row, (size_t)nearest[row], NULL), least);
        cost += weights[row] * least;
    }
    close_to(got, cost);
}

/* The number of columns picks the case: how far apart the terms are, and whether there are weights and densities. */
static void check_normalise(bench *self)
{
    size_t variant = self->rows.columns;
    double logs[PARTS * TILE_ROWS], weights[TILE_ROWS], density[TILE_ROWS];
    row_totals got = {0}, wanted = {0};
    draw(self, logs, PARTS * TILE_ROWS, -10 * (double)variant, 5);
    draw(self, weights, TILE_ROWS, 0, 2);
    memcpy(self->log_joint, logs, sizeof logs);
    self->kernels->normalise(self->log_joint, self->rows.rows, PARTS, variant & 1 ? weights : NULL, 60,
                             variant & 2 ? density : NULL, &got);
    for (size_t row = 0; row < self->rows.rows; row++) {
        double sum = 0, largest = 0, weight = variant & 1 ? weights[row] : 1;
        for (size_t k = 0; k < PARTS; k++) {
            sum += exp(logs[k * TILE_ROWS + row]);
            largest = fmax(largest, exp(logs[k * TILE_ROWS + row]));
        }
        for (size_t k = 0; k < PARTS; k++) {
            double share = exp(logs[k * TILE_ROWS + row]);
            close_to(self->log_joint[k * TILE_ROWS + row], weight * share / sum);
            if (share < 0x1p-61 * largest && self->log_joint[k * TILE_ROWS + row] != 0)
                ck_abort_msg("a negligible share is not 0");
        }
        if (variant & 2)
            close_to(density[row], log(sum));
        wanted.log_likelihood += weight * log(sum);
        wanted.ambiguity -= weight * log(largest / sum);
    }
    close_to(got.log_likelihood, wanted.log_likelihood);
    close_to(got.ambiguity, wanted.ambiguity);
}

static void check_sums_of(bench *self, size_t k, const double *centre, const double *sums, bool diagonal)
{
    size_t d = self->rows.columns, width = sums_width(d);
    const double *responsibilities = self->log_joint + k * TILE_ROWS, *second = sums + SUMS_FIRST + width;
    for (size_t i = 0; i < d; i++) {
        for (size_t j = diagonal ? i : 0; j <= i; j++) {
            double count = 0, linear = 0, square = 0;
            for (size_t row = 0; row < self->rows.rows; row++) {
                bool missing = isnan(cell(self, row, i));
                double t = (missing ? self->means[k * d + i] : cell(self, row, i)) - centre[i];
                count += responsibilities[row];
                linear += responsibilities[row] * t;
                square += responsibilities[row] *
                          (missing ? t * t + self->variances[k * d + i] : t * (cell(self, row, j) - centre[j]));
            }
            close_to(sums[0], count);
            close_to(sums[SUMS_FIRST + i], linear);
            close_to(second[diagonal ? i : i * width + j], square);
        }
    }
}

/* The first component has a share of every row, the second of a few, and the third of none. */
static void draw_shares(bench *self)
{
    memset(self->log_joint, 0, sizeof self->log_joint);
    draw(self, self->log_joint, self->rows.rows, 0, 1);
    for (size_t row = 0; row < self->rows.rows; row++)
        self->log_joint[TILE_ROWS + row] = self->log_joint[row] < 0.25 ? 1 - self->log_joint[row] : 0;
}

static void check_full_sums(bench *self)
{
    draw_shares(self);
    for (size_t k = 0; k < PARTS; k++) {
        double sums[(WIDEST + 4) * (WIDEST + 4)] = {0};
        self->kernels->full_sums(self->rows, self->means, self->log_joint + k * TILE_ROWS, sums, self->work);
        check_sums_of(self, k, self->means, sums, false);
    }
}

static void check_diagonal_sums(bench *self)
{
    double sums[PARTS * 3 * WIDEST] = {0}, centres[PARTS * WIDEST];
    size_t d = self->rows.columns;
    draw_shares(self);
    draw(self, centres, PARTS * WIDEST, -1, 1);
    diagonal_components parts = {.count = PARTS, .means = self->means, .variances = self->variances};
    self->kernels->diagonal_sums(self->rows, &parts, centres, self->log_joint, sums);
    for (size_t k = 0; k < PARTS; k++)
        check_sums_of(self, k, centres + k * d, sums + k * sums_size(d, true), true);
}

static void check_centre_and_fill(bench *self)
{
    size_t d = self->rows.columns;
    static double centred[(WIDEST + 5) * TILE_ROWS];
    double precision[WIDEST * WIDEST], covariance[] = {2, -0.5, -0.5, 1};
    uint32_t missing[] = {0, (uint32_t)d - 1};
    missing_run has_missing = {self->rows.rows / 3, self->rows.rows - self->rows.rows / 5, d > 1 ? 2 : 1, missing};
    draw(self, precision, d * d, -1, 1);
    self->kernels->centre(self->rows, self->means, centred);
    self->kernels->fill(centred, d, &has_missing, precision, covariance, self->work);
    for (size_t row = 0; row < self->rows.rows; row++) {
        double t[WIDEST] = {0}, pull[2] = {0, 0};
        for (size_t j = 0; j < d; j++) {
            t[j] = isnan(cell(self, row, j)) ? 0 : cell(self, row, j) - self->means[j];
            pull[0] += precision[j] * t[j];
            pull[1] += d > 1 ? precision[(d - 1) * d + j] * t[j] : 0;
        }
        for (size_t a = 0; row >= has_missing.begin && row < has_missing.end && a < has_missing.count; a++)
            t[missing[a]] = -covariance[2 * a] * pull[0] - covariance[2 * a + 1] * pull[1];
        for (size_t j = 0; j < d; j++)
            close_to(centred[j * TILE_ROWS + row], t[j]);
    }
}

START_TEST(full_terms_are_forward_substitution)
{
    for_every_shape(false, check_full_terms);
}
END_TEST

START_TEST(diagonal_distances_skip_missing_cells)
{
    for_every_shape(_i, check_diagonal_terms_and_nearest);
}
END_TEST

START_TEST(responsibilities_are_the_softmax_of_the_terms)
{
    for_every_shape(false, check_normalise);
}
END_TEST

START_TEST(full_sums_hold_for_dense_sparse_and_no_shares)
{
    for_every_shape(false, check_full_sums);
}
END_TEST

START_TEST(diagonal_sums_count_a_missing_cell_by_its_moments)
{
    for_every_shape(_i, check_diagonal_sums);
}
END_TEST

START_TEST(filling_changes_only_the_cells_of_the_run)
{
    for_every_shape(true, check_centre_and_fill);
}
END_TEST

static void check_ranks_and_part_sums(bench *self)
{
    int32_t best[TILE_ROWS], second[TILE_ROWS];
    double gaps[TILE_ROWS], weights[TILE_ROWS], sums[PARTS * WIDEST] = {0}, totals[PARTS * WIDEST] = {0};
    size_t d = self->rows.columns;
    draw(self, self->log_joint, PARTS * TILE_ROWS, -9, 0);
    draw(self, weights, TILE_ROWS, 0, 2);
    self->kernels->rank_two(self->log_joint, self->rows.rows, PARTS, best, second, gaps);
    self->kernels->part_sums(self->rows, best, weights, PARTS, totals, sums);
    for (size_t row = 0; row < self->rows.rows; row++) {
        size_t first = (size_t)best[row], next = (size_t)second[row], last = 0 + 1 + 2 - first - next;
        const double *own = self->log_joint + row;
        ck_assert(gaps[row] > 0 && own[next * TILE_ROWS] > own[last * TILE_ROWS]);
        close_to(gaps[row], own[first * TILE_ROWS] - own[next * TILE_ROWS]);
        totals[first * d] -= weights[row];
        for (size_t j = 0; j < d; j++)
            sums[first * d + j] -= weights[row] * cell(self, row, j);
    }
    for (size_t at = 0; at < PARTS * d; at++)
        close_to(fabs(sums[at]) + fabs(totals[at]), 0);
}

START_TEST(rows_are_ranked_by_their_terms_and_summed_by_their_labels)
{
    for_every_shape(false, check_ranks_and_part_sums);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, rows_are_ranked_by_their_terms_and_summed_by_their_labels);
    tcase_add_test(tests, full_terms_are_forward_substitution);
    tcase_add_loop_test(tests, diagonal_distances_skip_missing_cells, 0, 2);
    tcase_add_test(tests, responsibilities_are_the_softmax_of_the_terms);
    tcase_add_test(tests, full_sums_hold_for_dense_sparse_and_no_shares);
    tcase_add_loop_test(tests, diagonal_sums_count_a_missing_cell_by_its_moments, 0, 2);
    tcase_add_test(tests, filling_changes_only_the_cells_of_the_run);
}
