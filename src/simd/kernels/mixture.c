/* The inner loops of simd/mixture.h, in vectors of whatever width this file is being compiled for.
 *
 * Each loop is written once, as an inline function whose block sizes are arguments. Calling it with constants lets the
 * compiler unroll it and keep the block in registers. */
#include "simd/mixture.h"

#include <string.h>

#include "simd/vector.h"

enum {
    GROUP = 3,                        /* vectors of rows in a block of the forward substitution */
    OUTPUTS = 4,                      /* and its columns: 12 accumulators, which 16 registers can hold */
    STEP = TILE_STEP / LANES,         /* vectors in a step of rows */
    NARROW = REGISTERS == 32 ? 6 : 4, /* up to here, all of a component's sums fit in registers */
    HEIGHT = REGISTERS == 32 ? 4 : 2, /* rows of S in a block, which is four wide */
    UNROLLED = 8,                     /* up to here, the substitution is compiled for each number of columns */
    WIDE = 12, /* from here, gathering rows pays if half have no share, and below if 7 in 8 have none */
};

/* A loop with a constant bound, of which every turn is compiled apart. */
#define unrolled_for _Pragma("GCC unroll 12") for

/* The E-step with full covariances */

/* Solves L z = x − mean for outputs `first` to `first + count − 1`, and adds their squares to `distance`. */
SIMD_INLINE void substitute(const double *cells, size_t columns, const double *mean, const double *root, size_t first,
                            size_t count, vec *z, vec distance[GROUP])
{
    vec left[OUTPUTS][GROUP];
    root += first * columns;
    unrolled_for (size_t i = 0; i < count; i++)
        unrolled_for (size_t v = 0; v < GROUP; v++)
            left[i][v] = vec_load(cells + (first + i) * TILE_ROWS + v * LANES) - mean[first + i];
    for (size_t j = 0; j < first; j++)
        unrolled_for (size_t i = 0; i < count; i++)
            unrolled_for (size_t v = 0; v < GROUP; v++)
                left[i][v] -= root[i * columns + j] * z[j * GROUP + v];
    unrolled_for (size_t i = 0; i < count; i++) {
        unrolled_for (size_t v = 0; v < GROUP; v++) {
            vec solved = left[i][v] * root[i * columns + first + i];
            z[(first + i) * GROUP + v] = solved;
            distance[v] += solved * solved;
            unrolled_for (size_t later = i + 1; later < count; later++)
                left[later][v] -= root[later * columns + first + i] * solved;
        }
    }
}

/* `lead` is columns % OUTPUTS. The short block comes first, where it has no earlier outputs to subtract. */
SIMD_INLINE void full_terms_of(tile rows, size_t columns, size_t lead, const double *mean, const double *root,
                               double offset, double *restrict terms, vec *restrict z)
{
    for (size_t row = 0; row < rows.rows; row += GROUP * LANES) {
        vec distance[GROUP] = {0};
        substitute(rows.cells + row, columns, mean, root, 0, lead, z, distance);
        for (size_t first = lead; first < columns; first += OUTPUTS)
            substitute(rows.cells + row, columns, mean, root, first, OUTPUTS, z, distance);
        unrolled_for (size_t v = 0; v < GROUP; v++)
            vec_store(terms + row + v * LANES, offset - 0.5 * distance[v]);
    }
}

static void full_terms(tile rows, const double *mean, const double *root, double offset, double *terms, double *work)
{
    unrolled_for (size_t columns = 1; columns <= UNROLLED; columns++) {
        vec z[UNROLLED * GROUP];
        if (rows.columns == columns)
            full_terms_of(rows, columns, columns % OUTPUTS, mean, root, offset, terms, z);
    }
    unrolled_for (size_t lead = 0; lead < OUTPUTS; lead++)
        if (rows.columns > UNROLLED && rows.columns % OUTPUTS == lead)
            full_terms_of(rows, rows.columns, lead, mean, root, offset, terms, (vec *)work);
}

/* The E-step with diagonal covariances, and k-means */

/* Squared distances from one step of rows to a mean. `root` and `absent` may be NULL. */
SIMD_INLINE void scaled_distances(const double *cells, size_t columns, bool holes, const double *mean,
                                  const double *root, const double *absent, vec distance[STEP])
{
    unrolled_for (size_t v = 0; v < STEP; v++)
        distance[v] = vec_all(0);
    for (size_t j = 0; j < columns; j++) {
        unrolled_for (size_t v = 0; v < STEP; v++) {
            vec x = vec_load(cells + j * TILE_ROWS + v * LANES);
            vec z = root ? (x - mean[j]) * root[j] : x - mean[j];
            if (holes)
                distance[v] = vec_select(vec_known(x), distance[v] + z * z, distance[v] + (absent ? absent[j] : 0));
            else
                distance[v] += z * z;
        }
    }
}

SIMD_INLINE void diagonal_terms_of(tile rows, bool holes, const diagonal_components *components, double *restrict terms)
{
    for (size_t row = 0; row < rows.rows; row += TILE_STEP) {
        for (size_t k = 0; k < components->count; k++) {
            size_t at = k * rows.columns;
            const double *root = components->roots + at, *absent = components->absent ? components->absent + at : NULL;
            vec distance[STEP];
            scaled_distances(rows.cells + row, rows.columns, holes, components->means + at, root, absent, distance);
            double offset = components->offsets ? components->offsets[k] : 0;
            unrolled_for (size_t v = 0; v < STEP; v++)
                vec_store(terms + k * TILE_ROWS + row + v * LANES, offset - 0.5 * distance[v]);
        }
    }
}

static void diagonal_terms(tile rows, const diagonal_components *components, double *terms)
{
    if (rows.has_holes)
        diagonal_terms_of(rows, true, components, terms);
    else
        diagonal_terms_of(rows, false, components, terms);
}

SIMD_INLINE double approach_of(tile rows, bool holes, const diagonal_components *centres, const double *weights,
                               double *restrict distances, double *restrict nearest)
{
    vec total = {0};
    for (size_t row = 0; row < rows.rows; row += TILE_STEP) {
        for (size_t k = 0; k < centres->count; k++) {
            const double *root = centres->roots ? centres->roots + k * rows.columns : NULL;
            vec distance[STEP];
            scaled_distances(rows.cells + row, rows.columns, holes, centres->means + k * rows.columns, root, NULL,
                             distance);
            unrolled_for (size_t v = 0; v < STEP; v++) {
                size_t at = row + v * LANES;
                vec_mask nearer = distance[v] < vec_load(distances + at);
                vec_store(distances + at, vec_select(nearer, distance[v], vec_load(distances + at)));
                if (nearest)
                    vec_store(nearest + at, vec_select(nearer, vec_all((double)k), vec_load(nearest + at)));
            }
        }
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
    return rows.has_holes ? approach_of(rows, true, centres, weights, distances, nearest)
                          : approach_of(rows, false, centres, weights, distances, nearest);
}

/* Responsibilities */

/* Turns one vector of rows' terms into exp(term − top), and returns their sum. The power is held at −bits, and 2^−bits
 * is taken off again, so a negligible share is exactly 0 and no share is a slow, subnormal number. */
SIMD_INLINE vec exponentiate(double *terms, size_t components, vec top, vec lowest, vec least)
{
    vec sum = {0};
    for (double *at = terms; at < terms + components * TILE_ROWS; at += TILE_ROWS) {
        vec power = (vec_load(at) - top) * M_LOG2E, share = {0};
        if (vec_greater_bits(power, lowest))
            share = vec_max(vec_exp2(vec_max(power, lowest)) - least, share);
        vec_store(at, share);
        sum += share;
    }
    return sum;
}

static void normalise(double *terms, size_t rows, size_t components, const double *weights, int bits,
                      double *log_density, row_totals *totals)
{
    size_t vectors = (rows + LANES - 1) / LANES;
    vec top[TILE_ROWS / LANES], sum[TILE_ROWS / LANES], lowest = vec_all(-bits), least = vec_exp2(lowest);
    for (size_t v = 0; v < vectors; v++) {
        vec largest = vec_all(-INFINITY);
        for (size_t k = 0; k < components; k++)
            largest = vec_max(vec_load(terms + k * TILE_ROWS + v * LANES), largest);
        top[v] = largest;
    }
    for (size_t v = 0; v < vectors; v++)
        sum[v] = exponentiate(terms + v * LANES, components, top[v], lowest, least);

    /* A sum lies between 1 and the number of components, so a tile's product of them is finite and one log serves. */
    vec tops = {0}, logs = {0}, product = vec_all(1);
    for (size_t v = 0; v < vectors; v++) {
        vec weight = weights ? vec_load(weights + v * LANES) : vec_all(1), divisor = sum[v], largest = top[v];
        if (rows - v * LANES < LANES) {
            vec_mask real = vec_first((ptrdiff_t)(rows - v * LANES));
            weight = vec_select(real, weight, vec_all(0));
            divisor = vec_select(real, divisor, vec_all(1));
            largest = vec_select(real, largest, vec_all(0));
        }
        sum[v] = weight / divisor;
        tops += weight * largest;
        if (weights || log_density) {
            vec log_sum = vec_log(divisor);
            logs += weight * log_sum;
            if (log_density)
                vec_store(log_density + v * LANES, largest + log_sum);
        } else {
            product *= divisor;
        }
    }
    for (double *at = terms; at < terms + components * TILE_ROWS; at += TILE_ROWS)
        for (size_t v = 0; v < vectors; v++)
            vec_store(at + v * LANES, vec_load(at + v * LANES) * sum[v]);
    double ambiguity = vec_sum(weights || log_density ? logs : vec_log(product));
    totals->log_likelihood += vec_sum(tops) + ambiguity;
    totals->ambiguity += ambiguity;
}

/* The sums for the M-step */

SIMD_INLINE void narrow_sums(tile rows, size_t columns, const double *centre, const double *shares, double *sums)
{
    enum { PADDED = (NARROW + 3) / 4 * 4 };
    vec count = {0}, first[PADDED] = {0}, second[NARROW][PADDED] = {0};
    for (size_t row = 0; row < rows.rows; row += LANES) {
        vec share = vec_load(shares + row), t[NARROW];
        count += share;
        unrolled_for (size_t i = 0; i < columns; i++) {
            t[i] = vec_load(rows.cells + i * TILE_ROWS + row) - centre[i];
            vec shared = share * t[i];
            first[i] += shared;
            unrolled_for (size_t j = 0; j <= i; j++)
                second[i][j] += shared * t[j];
        }
    }
    size_t width = sums_width(columns);
    sums[0] += vec_sum(count);
    unrolled_for (size_t j = 0; j < columns; j += 4) {
        vec_add_four_sums(sums + SUMS_FIRST + j, first + j);
        unrolled_for (size_t i = j; i < columns; i++)
            vec_add_four_sums(sums + SUMS_FIRST + (i + 1) * width + j, second[i] + j);
    }
}

/* Adds to `height` × 4 entries of y yᵀ. The block's corner lies `skew` below the diagonal; entries above are
 * skipped. */
SIMD_INLINE void product_block(const double *down, const double *across, size_t rows, size_t height, size_t skew,
                               double *corner, size_t width)
{
    vec sum[HEIGHT][4] = {0};
    for (size_t row = 0; row < rows; row += LANES)
        unrolled_for (size_t i = 0; i < height; i++)
            unrolled_for (size_t j = 0; j < 4; j++)
                if (j <= i + skew)
                    sum[i][j] += vec_load(down + i * TILE_ROWS + row) * vec_load(across + j * TILE_ROWS + row);
    unrolled_for (size_t i = 0; i < height; i++)
        vec_add_four_sums(corner + i * width, sum[i]);
}

/* S += y yᵀ, where y has zero columns up to a multiple of four. */
static void add_products(const double *y, size_t rows, size_t columns, double *second)
{
    size_t width = sums_width(columns);
    for (size_t j = 0; j < columns; j += 4) {
        for (size_t i = j; i < columns; i += HEIGHT) {
            const double *down = y + i * TILE_ROWS, *across = y + j * TILE_ROWS;
            double *corner = second + i * width + j;
            if (i == j && columns - i <= 2)
                product_block(down, across, rows, 2, 0, corner, width);
            else if (i == j)
                product_block(down, across, rows, HEIGHT, 0, corner, width);
            else if (columns - i <= 2)
                product_block(down, across, rows, 2, 4, corner, width);
            else
                product_block(down, across, rows, HEIGHT, 4, corner, width);
        }
    }
}

/* Packs the rows that have a share to the front of `work`, and their shares into `packed`, if they are few. */
static tile gather(tile rows, const double *shares, double *packed, double *work)
{
    uint8_t kept[TILE_ROWS];
    size_t count = 0, most = rows.rows / (rows.columns >= WIDE ? 2 : 8);
    for (size_t row = 0; row < rows.rows && count <= most; row += LANES)
        for (unsigned bits = vec_greater_bits(vec_load(shares + row), vec_all(0)); bits; bits &= bits - 1)
            kept[count++] = (uint8_t)(row + (size_t)__builtin_ctz(bits));
    if (count > most)
        return rows;
    size_t padded = (count + LANES - 1) / LANES * LANES;
    for (size_t i = 0; i < padded; i++) {
        kept[i] = i < count ? kept[i] : kept[0];
        packed[i] = i < count ? shares[kept[i]] : 0;
    }
    for (size_t j = 0; j < rows.columns; j++) {
        for (size_t i = 0; i < padded; i += LANES) {
            vec x;
            unrolled_for (size_t lane = 0; lane < LANES; lane++)
                x[lane] = rows.cells[j * TILE_ROWS + kept[i + lane]];
            vec_store(work + j * TILE_ROWS + i, x);
        }
    }
    return (tile){.cells = work, .rows = count, .columns = rows.columns};
}

/* With y = √r (x − c), S is y yᵀ and s is Σ √r y. */
static void wide_sums(tile rows, const double *centre, const double *shares, double *sums, double *y)
{
    size_t width = sums_width(rows.columns);
    double *roots = y + width * TILE_ROWS;
    rows = gather(rows, shares, roots, y);
    shares = rows.cells == y ? roots : shares;
    if (rows.rows == 0)
        return;
    vec count = {0};
    for (size_t row = 0; row < rows.rows; row += LANES) {
        count += vec_load(shares + row);
        vec_store(roots + row, vec_sqrt(vec_load(shares + row)));
    }
    sums[0] += vec_sum(count);
    for (size_t j = 0; j < width; j += 4) {
        vec first[4] = {0};
        size_t real = rows.columns - j;
        for (size_t row = 0; row < rows.rows; row += LANES) {
            vec root = vec_load(roots + row);
            unrolled_for (size_t i = 0; i < 4; i++) {
                size_t at = (j + i) * TILE_ROWS + row;
                vec scaled = i < real ? root * (vec_load(rows.cells + at) - centre[j + i]) : vec_all(0);
                vec_store(y + at, scaled);
                first[i] += root * scaled;
            }
        }
        vec_add_four_sums(sums + SUMS_FIRST + j, first);
    }
    add_products(y, rows.rows, rows.columns, sums + SUMS_FIRST + width);
}

static void full_sums(tile rows, const double *centre, const double *shares, double *sums, double *work)
{
    unrolled_for (size_t columns = 1; columns <= NARROW; columns++)
        if (rows.columns == columns)
            narrow_sums(rows, columns, centre, shares, sums);
    if (rows.columns > NARROW)
        wide_sums(rows, centre, shares, sums, work);
}

/* Columns `first` to `first + count − 1` of every component, so that they stay in the nearest cache. */
SIMD_INLINE void diagonal_block(tile rows, bool holes, size_t first, size_t count,
                                const diagonal_components *components, const double *centres, const double *shares,
                                double *sums)
{
    for (size_t k = 0; k < components->count; k++) {
        size_t at = k * rows.columns + first;
        vec linear[4] = {0}, square[4] = {0};
        /* The next tile follows this one. Its E-step reads across the columns, which the processor does not foresee. */
        const double *ahead = rows.cells + (rows.columns + first) * TILE_ROWS;
        for (size_t line = k; line < count * TILE_ROWS / 8; line += components->count)
            __builtin_prefetch(ahead + 8 * line, 0, 2);
        for (size_t row = 0; row < rows.rows; row += LANES) {
            vec share = vec_load(shares + k * TILE_ROWS + row);
            unrolled_for (size_t j = 0; j < count; j++) {
                vec x = vec_load(rows.cells + (first + j) * TILE_ROWS + row);
                if (holes) {
                    square[j] += vec_select(vec_known(x), vec_all(0), share * components->variances[at + j]);
                    x = vec_select(vec_known(x), x, vec_all(components->means[at + j]));
                }
                vec t = x - centres[at + j], shared = share * t;
                linear[j] += shared;
                square[j] += shared * t;
            }
        }
        double *own = sums + k * sums_size(rows.columns, true) + SUMS_FIRST + first;
        vec_add_four_sums(own, linear);
        vec_add_four_sums(own + sums_width(rows.columns), square);
    }
}

SIMD_INLINE void diagonal_sums_of(tile rows, bool holes, const diagonal_components *components, const double *centres,
                                  const double *shares, double *sums)
{
    size_t first = 0;
    for (; first + 4 <= rows.columns; first += 4)
        diagonal_block(rows, holes, first, 4, components, centres, shares, sums);
    unrolled_for (size_t count = 1; count < 4; count++)
        if (rows.columns - first == count)
            diagonal_block(rows, holes, first, count, components, centres, shares, sums);
}

static void diagonal_sums(tile rows, const diagonal_components *components, const double *centres, const double *shares,
                          double *sums)
{
    for (size_t k = 0; k < components->count; k++) {
        vec count = {0};
        for (size_t row = 0; row < rows.rows; row += LANES)
            count += vec_load(shares + k * TILE_ROWS + row);
        sums[k * sums_size(rows.columns, true)] += vec_sum(count);
    }
    if (rows.has_holes)
        diagonal_sums_of(rows, true, components, centres, shares, sums);
    else
        diagonal_sums_of(rows, false, components, centres, shares, sums);
}

/* Missing cells */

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
static void fill(double *centred, size_t columns, const hole_run *run, const double *precision,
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
    .full_terms = full_terms,
    .diagonal_terms = diagonal_terms,
    .normalise = normalise,
    .full_sums = full_sums,
    .diagonal_sums = diagonal_sums,
    .centre = centre_rows,
    .fill = fill,
    .approach = approach,
};
