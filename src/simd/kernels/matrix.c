/* The loops of simd/matrix.h.
 *
 * A matrix is factorised by sweeping (Goodnight 1979). With c for row p, a sweep on p takes cᵢ cⱼ / cₚ from every other
 * entry, divides row and column p by cₚ, and leaves −1 / cₚ in its place. Before it, c / √cₚ is column p of the Cholesky
 * factor from p on. After all sweeps the matrix is −A⁻¹. */
#include "simd/matrix.h"

#include "simd/vector.h"

enum {
    MOST_VECTORS = SMALL_MATRIX / LANES,
    UNROLLED = 8, /* vectors in a row, up to which `factorise` is compiled for each number */
};

/* Fewer than LANES values are padded with zeros. */
SIMD_INLINE vec load_some(const double *from, size_t count)
{
#if VECTOR_BYTES == 64
    return _mm512_maskz_loadu_pd(count < LANES ? (__mmask8)((1u << count) - 1) : 0xFF, from);
#else
    vec some = {0};
    if (count >= LANES)
        return vec_load(from);
    unrolled_for (size_t lane = 0; lane < LANES - 1; lane++)
        some[lane] = lane < count ? from[lane] : 0;
    return some;
#endif
}

SIMD_INLINE void store_some(double *to, size_t count, vec value)
{
#if VECTOR_BYTES == 64
    _mm512_mask_storeu_pd(to, count < LANES ? (__mmask8)((1u << count) - 1) : 0xFF, value);
#else
    if (count >= LANES)
        vec_store(to, value);
    unrolled_for (size_t lane = 0; count < LANES && lane < LANES - 1; lane++)
        if (lane < count)
            to[lane] = value[lane];
#endif
}

/* Sweeps the rows from `first` on, which are `width` vectors long. */
SIMD_INLINE void sweep(size_t size, size_t width, size_t p, size_t first, const vec *restrict line, vec *restrict rows)
{
    const double *cells = (const double *)line;
    double reciprocal = 1 / cells[p];
    size_t place = p / LANES;
    vec_mask at_pivot = vec_first((ptrdiff_t)(p % LANES) + 1) & ~vec_first((ptrdiff_t)(p % LANES));
    for (size_t i = first; i < size; i++) {
        vec *row = rows + i * width, factor = vec_all(cells[i] * reciprocal), own = row[place];
        unrolled_for (size_t v = 0; v < width; v++)
            row[v] -= factor * line[v];
        row[place] = vec_select(at_pivot, factor, own - factor * line[place]);
    }
    unrolled_for (size_t v = 0; v < width; v++)
        rows[p * width + v] = line[v] * reciprocal;
    rows[p * width + place] = vec_select(at_pivot, vec_all(-reciprocal), line[place] * reciprocal);
}

SIMD_INLINE bool factorise_of(size_t size, size_t width, const double *matrix, double *cholesky, double *inverse,
                              double *pivots, vec *rows)
{
    for (size_t i = 0; i < size; i++)
        for (size_t v = 0; v < width; v++)
            rows[i * width + v] = load_some(matrix + i * size + v * LANES, size - v * LANES);
    for (size_t at = 0; cholesky && at < size * size; at += LANES)
        store_some(cholesky + at, size * size - at, vec_all(0));
    for (size_t p = 0; p < size; p++) {
        vec line[MOST_VECTORS];
        unrolled_for (size_t v = 0; v < width; v++)
            line[v] = rows[p * width + v];
        const double *cells = (const double *)line;
        pivots[p] = cells[p];
        if (!(pivots[p] > 0 && pivots[p] < INFINITY))
            return false;
        sweep(size, width, p, inverse ? 0 : p + 1, line, rows);
        double scale = cholesky ? 1 / sqrt(pivots[p]) : 0;
        for (size_t i = p; cholesky && i < size; i++)
            cholesky[i * size + p] = i == p ? scale : cells[i] * scale;
    }
    for (size_t i = 0; inverse && i < size; i++)
        for (size_t v = 0; v < width; v++)
            store_some(inverse + i * size + v * LANES, size - v * LANES, -rows[i * width + v]);
    return true;
}

static bool factorise(size_t size, const double *matrix, double *cholesky, double *inverse, double *pivots)
{
    vec rows[SMALL_MATRIX * MOST_VECTORS];
    size_t width = (size + LANES - 1) / LANES;
    bool is_definite = false;
    unrolled_for (size_t each = 1; each <= UNROLLED; each++)
        if (width == each)
            is_definite = factorise_of(size, each, matrix, cholesky, inverse, pivots, rows);
    return width > UNROLLED ? factorise_of(size, width, matrix, cholesky, inverse, pivots, rows) : is_definite;
}

static void blend(size_t size, matrix_term a, matrix_term b, matrix_term x, double *sum)
{
    for (size_t j = 0; j < size; j += LANES) {
        vec across = load_some(x.values + j, size - j);
        for (size_t i = 0, at = j; i < size; i++, at += size)
            store_some(sum + at, size - j,
                       a.share * load_some(a.values + at, size - j) + b.share * load_some(b.values + at, size - j) +
                           x.share * (x.values[i] * across));
    }
}

static double quadratic_form(size_t size, const double *matrix, const double *x)
{
    vec sum = {0};
    for (size_t j = 0; j < size; j += LANES) {
        vec down = {0};
        for (size_t i = 0; i < size; i++)
            down += x[i] * load_some(matrix + i * size + j, size - j);
        sum += down * load_some(x + j, size - j);
    }
    return vec_sum(sum);
}

SIMD_INLINE void rotate(double *first, double *second, size_t size, double cosine, double sine)
{
    for (size_t j = 0; j < size; j += LANES) {
        vec a = load_some(first + j, size - j), b = load_some(second + j, size - j);
        store_some(first + j, size - j, cosine * a + sine * b);
        store_some(second + j, size - j, cosine * b - sine * a);
    }
}

/* With Tₖ = Dᵀ Sₖ D and uₖ = costsₖₚ − costsₖq, a turn by θ costs a constant plus a cos 2θ + b sin 2θ, where
 * a = Σ uₖ (Tₚₚ − Tqq) / 2 and b = Σ uₖ Tₚq. */
static double turn_pair(const turned_matrices *self, const double *costs, size_t p, size_t q)
{
    size_t d = self->size;
    vec diagonal = {0}, off_diagonal = {0};
    for (size_t j = 0; j < d; j += LANES) {
        vec of_p = {0}, of_q = {0}, axis_q = load_some(self->axes + q * d + j, d - j);
        for (size_t at = 0; at < self->count * d; at += d) {
            double u = costs[at + p] - costs[at + q];
            of_p += u * load_some(self->products + (at + p) * d + j, d - j);
            of_q += u * load_some(self->products + (at + q) * d + j, d - j);
        }
        diagonal += of_p * load_some(self->axes + p * d + j, d - j) - of_q * axis_q;
        off_diagonal += of_p * axis_q;
    }
    double a = vec_sum(diagonal) / 2, b = vec_sum(off_diagonal), radius = sqrt(a * a + b * b);
    if (!(radius > 1e-14 && isfinite(radius)))
        return 0;
    double along = a <= 0 ? radius - a : -b, across = a <= 0 ? -b : radius + a;
    double length = sqrt(along * along + across * across), cosine = along / length, sine = across / length;
    rotate(self->axes + p * d, self->axes + q * d, d, cosine, sine);
    for (double *product = self->products; product < self->products + self->count * d * d; product += d * d)
        rotate(product + p * d, product + q * d, d, cosine, sine);
    return fabs(sine);
}

static double turn_axis(const turned_matrices *self, const double *costs, size_t axis)
{
    double turned = 0;
    for (size_t other = axis + 1; other < self->size; other++)
        turned += turn_pair(self, costs, axis, other);
    return turned;
}

const matrix_kernels SIMD_NAME(matrix_kernels) = {factorise, blend, quadratic_form, turn_axis};
