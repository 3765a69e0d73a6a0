/* The inner loops of simd/mixture.h, in vectors of whatever width this file is being compiled for. Those of a plain
 * pass are in the headers beside it, which float32.c shares; k-means and missing cells are here. */
#include "simd/mixture.h"

#include "simd/kernels/levels.h"
#include "simd/kernels/log_joint.h"
#include "simd/kernels/responsibilities.h"
#include "simd/kernels/student.h"
#include "simd/kernels/sums.h"

/* One step of rows, and `count` centres from the `first` on. */
SIMD_INLINE void approach_group(tile rows, size_t row, bool has_missing, const diagonal_components *points,
                                size_t first, size_t count, double *restrict distances, double *restrict nearest)
{
    vec distance[TOGETHER][STEP];
    scaled_distances(rows.cells + row, rows.columns, has_missing, points, first, count, distance);
    unrolled_for (size_t v = 0; v < STEP; v++) {
        size_t at = row + v * LANES;
        vec least = vec_load(distances + at), name = nearest ? vec_load(nearest + at) : least;
        unrolled_for (size_t k = 0; k < count; k++) {
            vec_mask nearer = distance[k][v] < least;
            least = vec_select(nearer, distance[k][v], least);
            name = vec_select(nearer, vec_all((double)(first + k)), name);
        }
        vec_store(distances + at, least);
        if (nearest)
            vec_store(nearest + at, name);
    }
}

SIMD_INLINE double approach_of(tile rows, bool has_missing, const diagonal_components *centres, const double *weights,
                               double *restrict distances, double *restrict nearest)
{
    diagonal_components points = {.means = centres->means, .cholesky = centres->cholesky};
    vec total = {0};
    for (size_t row = 0; row < rows.rows; row += TILE_STEP) {
        size_t k = 0;
        for (; k + TOGETHER <= centres->count; k += TOGETHER)
            approach_group(rows, row, has_missing, &points, k, TOGETHER, distances, nearest);
        for (; k < centres->count; k++)
            approach_group(rows, row, has_missing, &points, k, 1, distances, nearest);
    }
    for (size_t row = 0; row < rows.rows; row += LANES) {
        vec cost = weights ? vec_load(weights + row) * vec_load(distances + row) : vec_load(distances + row);
        total += vec_select(vec_first((ptrdiff_t)(rows.rows - row)), cost, vec_all(0));
    }
    return vec_sum(total);
}

static double approach(tile rows, const diagonal_components *centres, const double *weights, double *distances,
                       double *nearest)
{
    return rows.has_missing ? approach_of(rows, true, centres, weights, distances, nearest)
                            : approach_of(rows, false, centres, weights, distances, nearest);
}

static void rank_two(const double *log_joint, size_t rows, size_t components, int32_t *best, int32_t *second,
                     double *gaps)
{
    for (size_t row = 0; row < rows; row += LANES) {
        vec top = vec_load(log_joint + row), next = vec_all(-INFINITY), of_top = {0}, of_next = vec_all(components > 1);
        for (size_t k = 1; k < components; k++) {
            vec own = vec_load(log_joint + k * TILE_ROWS + row), name = vec_all((double)k);
            vec_mask leads = own > top, follows = own > next;
            of_next = vec_select(leads, of_top, vec_select(follows, name, of_next));
            next = vec_select(leads, top, vec_select(follows, own, next));
            of_top = vec_select(leads, name, of_top);
            top = vec_select(leads, own, top);
        }
        for (size_t lane = 0; lane < LANES && row + lane < rows; lane++) {
            best[row + lane] = (int32_t)of_top[lane];
            second[row + lane] = (int32_t)of_next[lane];
            gaps[row + lane] = top[lane] - next[lane];
        }
    }
}

static void part_sums(tile rows, const int32_t *labels, const double *weights, size_t parts, double *weights_of,
                      double *sums)
{
    size_t vectors = (rows.rows + LANES - 1) / LANES;
    double names[TILE_ROWS];
    for (size_t row = 0; row < rows.rows; row++)
        names[row] = labels[row];
    for (size_t row = rows.rows; row < vectors * LANES; row++)
        names[row] = -1;
    for (size_t part = 0; part < parts; part++) {
        vec own[TILE_ROWS / LANES], total = {0};
        for (size_t v = 0; v < vectors; v++)
            total += own[v] = vec_select(vec_load(names + v * LANES) == (double)part,
                                         weights ? vec_load(weights + v * LANES) : vec_all(1), vec_all(0));
        weights_of[part * rows.columns] += vec_sum(total);
        for (size_t j = 0; j < rows.columns; j++) {
            vec sum = {0};
            for (size_t v = 0; v < vectors; v++)
                sum += own[v] * vec_load(rows.cells + j * TILE_ROWS + v * LANES);
            sums[part * rows.columns + j] += vec_sum(sum);
        }
    }
}

static void centre_rows(tile rows, const double *mean, double *centred)
{
    size_t padded = (rows.rows + TILE_STEP - 1) / TILE_STEP * TILE_STEP;
    for (size_t j = 0; j < rows.columns; j++) {
        for (size_t at = j * TILE_ROWS; at < j * TILE_ROWS + padded; at += LANES) {
            vec x = vec_load(rows.cells + at);
            vec_store(centred + at, vec_select(vec_known(x), x - mean[j], vec_all(0)));
        }
    }
}

/* Whole vectors are read and written, so that each load finds the last store; lanes outside the run keep their
 * value. */
static void fill(double *centred, size_t columns, const missing_run *run, const double *precision,
                 const double *covariance, double *work)
{
    vec *pull = (vec *)work;
    for (size_t row = run->begin / LANES * LANES; row < run->end; row += LANES) {
        vec_mask inside = vec_first((ptrdiff_t)(run->end - row)) & ~vec_first((ptrdiff_t)run->begin - (ptrdiff_t)row);
        for (size_t a = 0; a < run->count; a++) {
            const double *line = precision + run->columns[a] * columns;
            vec even = {0}, odd = {0};
            size_t j = 0;
            for (; j + 1 < columns; j += 2) {
                even += line[j] * vec_load(centred + j * TILE_ROWS + row);
                odd += line[j + 1] * vec_load(centred + (j + 1) * TILE_ROWS + row);
            }
            if (j < columns)
                even += line[j] * vec_load(centred + j * TILE_ROWS + row);
            pull[a] = even + odd;
        }
        for (size_t a = 0; a < run->count; a++) {
            vec value = {0};
            for (size_t b = 0; b < run->count; b++)
                value -= covariance[a * run->count + b] * pull[b];
            double *at = centred + run->columns[a] * TILE_ROWS + row;
            vec_store(at, vec_select(inside, value, vec_load(at)));
        }
    }
}

const mixture_kernels SIMD_NAME(mixture_kernels) = {
    .full_log_joint = full_log_joint,
    .diagonal_log_joint = diagonal_log_joint,
    .normalise = normalise,
    .full_sums = full_sums,
    .diagonal_sums = diagonal_sums,
    .centre = centre_rows,
    .fill = fill,
    .student_log_joint = student_log_joint,
    .student_weights = student_weights,
    .levels_log_joint = levels_log_joint,
    .levels_sums = levels_sums,
    .rank_two = rank_two,
    .part_sums = part_sums,
    .approach = approach,
};
