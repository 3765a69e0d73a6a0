/* The sums for the M-step, in either precision. simd/mixture.h says what full_sums and diagonal_sums promise. */
#ifndef SIMD_KERNELS_SUMS_H
#define SIMD_KERNELS_SUMS_H

#include "simd/tile.h"
#include "simd/vector.h"

enum {
    SWEEP = REGISTERS == 32 ? 6 : 4,  /* up to here, all of a component's sums fit in registers */
    NARROW = REGISTERS == 32 ? 8 : 4, /* and up to here, they do in two sweeps over the rows */
    HEIGHT = REGISTERS == 32 ? 4 : 2, /* rows of S in a block, which is four wide */
    GATHERING = 168 / sizeof(scalar), /* what it costs to move a cell, if a cell's sums cost 4 more than the columns */
};

/* Rows `begin` to `end` − 1 of S and of s, all in registers. */
SIMD_INLINE void narrow_sums(tile rows, size_t columns, size_t begin, size_t end, const scalar *centre,
                             const scalar *responsibilities, double *sums)
{
    vec count = {0}, first[NARROW + 3] = {0}, second[NARROW][NARROW] = {0};
    for (size_t row = 0; row < rows.rows; row += LANES) {
        vec r = vec_load(responsibilities + row), t[NARROW];
        count += r;
        unrolled_for (size_t i = 0; i < end; i++)
            t[i] = vec_load(rows.cells + i * TILE_ROWS + row) - centre[i];
        unrolled_for (size_t i = begin; i < end; i++) {
            vec weighted = r * t[i];
            first[i] += weighted;
            unrolled_for (size_t j = 0; j <= i; j++)
                second[i][j] += weighted * t[j];
        }
    }
    if (begin == 0)
        sums[0] += vec_sum(count);
    unrolled_for (size_t j = 0; j < end; j += 4) {
        if (j + 4 > begin)
            vec_add_four_sums(sums + SUMS_FIRST + j, first + j);
        unrolled_for (size_t i = j > begin ? j : begin; i < end; i++)
            vec_add_four_sums(sums + SUMS_FIRST + (i + 1) * sums_width(columns) + j, second[i] + j);
    }
}

/* Adds to `height` × 4 entries of y yᵀ. */
SIMD_INLINE void product_block(const scalar *down, const scalar *across, size_t rows, size_t height, double *corner,
                               size_t width)
{
    vec sum[HEIGHT][4] = {0};
    for (size_t row = 0; row < rows; row += LANES)
        unrolled_for (size_t i = 0; i < height; i++)
            unrolled_for (size_t j = 0; j < 4; j++)
                sum[i][j] += vec_load(down + i * TILE_ROWS + row) * vec_load(across + j * TILE_ROWS + row);
    unrolled_for (size_t i = 0; i < height; i++)
        vec_add_four_sums(corner + i * width, sum[i]);
}

/* S += y yᵀ below the blocks on the diagonal. y has zero columns up to a multiple of four. */
static void add_products(const scalar *y, size_t rows, size_t columns, double *second)
{
    size_t width = sums_width(columns);
    for (size_t j = 0; j < columns; j += 4) {
        for (size_t i = j + 4; i < columns; i += HEIGHT) {
            if (columns - i <= 2)
                product_block(y + i * TILE_ROWS, y + j * TILE_ROWS, rows, 2, second + i * width + j, width);
            else
                product_block(y + i * TILE_ROWS, y + j * TILE_ROWS, rows, HEIGHT, second + i * width + j, width);
        }
    }
}

/* Packs the rows that have any responsibility to the front of `work`, and their responsibilities into `packed`, if they are few. */
static tile gather(tile rows, const scalar *responsibilities, scalar *packed, scalar *work)
{
    size_t count = 0;
    for (size_t row = 0; row < rows.rows; row += LANES)
        count += (size_t)__builtin_popcount(vec_greater_bits(vec_load(responsibilities + row), vec_all(0)));
    if (count * (rows.columns + 4 + GATHERING) > rows.rows * (rows.columns + 4))
        return rows;
    uint8_t kept[TILE_ROWS], *next = kept;
    for (size_t row = 0; row < rows.rows; row += LANES)
        for (unsigned bits = vec_greater_bits(vec_load(responsibilities + row), vec_all(0)); bits; bits &= bits - 1)
            *next++ = (uint8_t)(row + (size_t)__builtin_ctz(bits));
    size_t padded = (count + LANES - 1) / LANES * LANES;
    for (size_t i = count; i < padded; i++)
        kept[i] = kept[0];
    for (size_t i = 0; i < padded; i++)
        packed[i] = i < count ? responsibilities[kept[i]] : 0;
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

/* Makes `count` columns of y from the `first` on, and zeros up to four. While they are in registers, they are added to s
 * and to their block on the diagonal of S. */
SIMD_INLINE void scale_columns(tile rows, size_t first, size_t count, const scalar *centre, const scalar *roots,
                               double *sums, scalar *y)
{
    vec linear[4] = {0}, square[4][4] = {0};
    for (size_t row = 0; row < rows.rows; row += LANES) {
        vec root = vec_load(roots + row), scaled[4] = {0};
        unrolled_for (size_t i = 0; i < count; i++) {
            scaled[i] = root * (vec_load(rows.cells + (first + i) * TILE_ROWS + row) - centre[first + i]);
            linear[i] += root * scaled[i];
            unrolled_for (size_t j = 0; j <= i; j++)
                square[i][j] += scaled[i] * scaled[j];
        }
        unrolled_for (size_t i = 0; i < 4; i++)
            vec_store(y + (first + i) * TILE_ROWS + row, scaled[i]);
    }
    vec_add_four_sums(sums + SUMS_FIRST + first, linear);
    unrolled_for (size_t i = 0; i < count; i++)
        vec_add_four_sums(sums + SUMS_FIRST + (first + i + 1) * sums_width(rows.columns) + first, square[i]);
}

/* With y = √r (x − c), S is y yᵀ and s is Σ √r y. */
static void wide_sums(tile rows, const scalar *centre, const scalar *responsibilities, double *sums, scalar *y)
{
    size_t width = sums_width(rows.columns);
    scalar *roots = y + width * TILE_ROWS;
    rows = gather(rows, responsibilities, roots, y);
    responsibilities = rows.cells == y ? roots : responsibilities;
    if (rows.rows == 0)
        return;
    vec count = {0};
    for (size_t row = 0; row < rows.rows; row += LANES) {
        count += vec_load(responsibilities + row);
        vec_store(roots + row, vec_sqrt(vec_load(responsibilities + row)));
    }
    sums[0] += vec_sum(count);
    size_t first = 0;
    for (; first + 4 <= rows.columns; first += 4)
        scale_columns(rows, first, 4, centre, roots, sums, y);
    unrolled_for (size_t left = 1; left < 4; left++)
        if (rows.columns - first == left)
            scale_columns(rows, first, left, centre, roots, sums, y);
    add_products(y, rows.rows, rows.columns, sums + SUMS_FIRST + width);
}

static void full_sums(tile rows, const scalar *centre, const scalar *responsibilities, double *sums, scalar *work)
{
    unrolled_for (size_t columns = 1; columns <= NARROW; columns++) {
        size_t cut = columns <= SWEEP ? columns : columns - 2;
        if (rows.columns == columns)
            narrow_sums(rows, columns, 0, cut, centre, responsibilities, sums);
        if (rows.columns == columns && cut < columns)
            narrow_sums(rows, columns, cut, columns, centre, responsibilities, sums);
    }
    if (rows.columns > NARROW)
        wide_sums(rows, centre, responsibilities, sums, work);
}

/* Some of the components: those that have a share in the tile. */
typedef struct component_list {
    size_t count, members[32];
} component_list;

/* Columns `first` to `first + count − 1` of each listed component, so that they stay in the nearest cache. */
SIMD_INLINE void diagonal_block(tile rows, bool has_missing, size_t first, size_t count,
                                const diagonal_components *components, const component_list *list,
                                const scalar *centres, const scalar *responsibilities, double *sums)
{
    for (size_t i = 0; i < list->count; i++) {
        size_t k = list->members[i], at = k * rows.columns + first;
        vec linear[4] = {0}, square[4] = {0};
        tile_fetch_next(rows, first, count, i, list->count);
        for (size_t row = 0; row < rows.rows; row += LANES) {
            vec r = vec_load(responsibilities + k * TILE_ROWS + row);
            unrolled_for (size_t j = 0; j < count; j++) {
                vec x = vec_load(rows.cells + (first + j) * TILE_ROWS + row);
                if (has_missing) {
                    square[j] += vec_select(vec_known(x), vec_all(0), r * components->variances[at + j]);
                    x = vec_select(vec_known(x), x, vec_all(components->means[at + j]));
                }
                vec t = x - centres[at + j], weighted = r * t;
                linear[j] += weighted;
                square[j] += weighted * t;
            }
        }
        double *own = sums + k * sums_size(rows.columns, true) + SUMS_FIRST + first;
        vec_add_four_sums(own, linear);
        vec_add_four_sums(own + sums_width(rows.columns), square);
    }
}

SIMD_INLINE void diagonal_sums_of(tile rows, bool has_missing, const diagonal_components *components,
                                  const component_list *list, const scalar *centres, const scalar *responsibilities,
                                  double *sums)
{
    size_t first = 0;
    for (; first + 4 <= rows.columns; first += 4)
        diagonal_block(rows, has_missing, first, 4, components, list, centres, responsibilities, sums);
    unrolled_for (size_t count = 1; count < 4; count++)
        if (rows.columns - first == count)
            diagonal_block(rows, has_missing, first, count, components, list, centres, responsibilities, sums);
}

static void diagonal_sums(tile rows, const diagonal_components *components, const scalar *centres,
                          const scalar *responsibilities, double *sums)
{
    for (size_t k = 0; k < components->count;) {
        component_list list;
        for (list.count = 0; k < components->count && list.count < sizeof list.members / sizeof *list.members; k++) {
            vec count = {0};
            for (size_t row = 0; row < rows.rows; row += LANES)
                count += vec_load(responsibilities + k * TILE_ROWS + row);
            double share = vec_sum(count);
            sums[k * sums_size(rows.columns, true)] += share;
            list.members[list.count] = k;
            list.count += share != 0;
        }
        if (rows.has_missing)
            diagonal_sums_of(rows, true, components, &list, centres, responsibilities, sums);
        else
            diagonal_sums_of(rows, false, components, &list, centres, responsibilities, sums);
    }
}

#endif
