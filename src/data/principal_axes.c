/* Principal axes by subspace iteration from random ones (Halko, Martinsson and Tropp 2011).
 *
 * With the axes as the columns of Q, each round takes Q to Xᵀ X Q and makes it orthonormal again. At the end the
 * eigenvectors of (X Q)ᵀ (X Q) turn Q into the principal axes within its span. */
#include "data/principal_axes.h"

#include <math.h>
#include <string.h>

#include "base/random.h"
#include "base/scratch.h"

enum {
    ROUNDS = 3,      /* the authors find that one or two often suffice */
    BLOCK_ROWS = 256 /* between checks for a cancel */
};

/* By Gram and Schmidt, twice over, since the axes' lengths may differ by many digits. */
static void orthonormalise(matrix_view axes)
{
    for (double *axis = axes.values; axis < axes.values + axes.rows * axes.stride; axis += axes.stride) {
        double before = linalg_dot(axes.columns, axis, axis);
        for (int twice = 0; twice < 2; twice++)
            for (const double *earlier = axes.values; earlier < axis; earlier += axes.stride)
                linalg_add_scaled(axes.columns, -linalg_dot(axes.columns, axis, earlier), earlier, axis);
        double square = linalg_dot(axes.columns, axis, axis);
        for (size_t j = 0; j < axes.columns; j++)
            axis[j] = square > 1e-28 * before ? axis[j] / sqrt(square) : 0;
    }
}

/* Sets `product` to Qᵀ Xᵀ X if it is as wide as the rows, and otherwise to Qᵀ Xᵀ X Q. */
static void multiply(fitd_run *run, matrix_view rows, matrix_view axes, double *turned, double *scores,
                     matrix_view product)
{
    size_t count = axes.rows, d = axes.columns;
    for (size_t at = 0; at < count * d; at++)
        turned[at % d * count + at / d] = axes.values[at];
    for (size_t first = 0; first < rows.rows && fitd_check(run) == FITD_OK; first += BLOCK_ROWS) {
        matrix_view block = view_of(rows.values + first * rows.stride,
                                    rows.rows - first < BLOCK_ROWS ? rows.rows - first : BLOCK_ROWS, d, rows.stride);
        matrix_view projected = view_dense(scores, block.rows, count);
        linalg_product(block, false, view_dense(turned, d, count), 0, projected);
        linalg_product(projected, true, product.columns == d ? block : projected, first > 0, product);
    }
}

fitd_status principal_axes(fitd_run *run, matrix_view rows, matrix_view axes, double *squares)
{
    size_t count = axes.rows, d = axes.columns;
    double *turned = NULL, *scores = NULL, *gram = NULL, *vectors = NULL;
    for (scratch block = {0}; scratch_next(run, &block);) {
        turned = scratch_doubles(&block, count * d);
        scores = scratch_doubles(&block, count * BLOCK_ROWS);
        gram = scratch_doubles(&block, count * count);
        vectors = scratch_doubles(&block, count * count);
    }
    if (!turned)
        return fitd_status_of(run);
    random_stream stream = random_open(0, 0, 0);
    for (size_t at = 0; at < count * d; at++)
        axes.values[at] = random_normal(&stream);
    for (int round = 0; round < ROUNDS; round++) {
        multiply(run, rows, axes, turned, scores, axes);
        orthonormalise(axes);
    }
    multiply(run, rows, axes, turned, scores, view_dense(gram, count, count));
    if (!fitd_failed(run) && linalg_eigen(count, gram, squares, vectors, scores))
        linalg_product(view_dense(vectors, count, count), true,
                       view_dense(memcpy(turned, axes.values, count * d * sizeof *turned), count, d), 0, axes);
    else
        memset(squares, 0, count * sizeof *squares);
    fitd_free(turned);
    return fitd_status_of(run);
}
