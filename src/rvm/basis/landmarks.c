/* Covering the training rows with a few balls of one radius r, by always putting the next at the row farthest from all
 * so far (Gonzalez 1985). At a distance D from the nearest centre, in the kernel's units, the variance gains
 *
 *     target_sd² × (1 − exp(−2 (D − r)²))    where D > r,
 *
 * which is what a Gaussian process with this kernel would not know, D − r away from its one observation. */
#include "rvm/basis/landmarks.h"

#include <math.h>
#include <string.h>

enum { BLOCK = 8192, MOST_BLOCKS = 64, CHUNK = 512 };

/* Squared radii. Balls smaller than the first gain nothing. Once half the rows are centres, the radius is about the gap
 * between neighbours, in which new rows will fall too; then any under the second will do. */
static const double FINE = 0.01, COARSE = 1;

typedef struct covering {
    const rvm_rows *rows;
    radial_centres laid_out; /* every row */
    fitd_blocks blocks;
    const double *landmark; /* the newest */
    double *nearest;        /* each row's squared distance from the landmarks */
    size_t farthest[MOST_BLOCKS];
} covering;

static fitd_status update_block(fitd_run *scope, void *context, size_t index, void *scratch)
{
    (void)scratch;
    covering *self = context;
    size_t begin = fitd_block_begin(self->blocks, index), end = fitd_block_end(self->blocks, index);
    double distances[CHUNK], largest = -1;
    for (size_t first = begin; first < end && fitd_check(scope) == FITD_OK; first += CHUNK) {
        size_t count = end - first < CHUNK ? end - first : CHUNK;
        radial_centres chunk = self->laid_out;
        chunk.panels += first * chunk.columns;
        chunk.padded = radial_padded(count);
        radial_chosen()->distances(&chunk, self->landmark, 1, distances, CHUNK);
        for (size_t i = 0; i < count; i++) {
            double nearest = distances[i] < self->nearest[first + i] ? distances[i] : self->nearest[first + i];
            self->nearest[first + i] = nearest;
            if (nearest > largest) {
                largest = nearest;
                self->farthest[index] = first + i;
            }
        }
    }
    return fitd_status_of(scope);
}

static fitd_status cover(fitd_run *scope, const rvm_rows *rows, const double *gamma, fitd_rvm_landmarks *landmarks)
{
    covering self = {.rows = rows,
                     .blocks = fitd_cut(rows->count, BLOCK, MOST_BLOCKS),
                     .nearest = fitd_alloc(scope, rows->count, sizeof(double))};
    if (!self.nearest || basis_centres(scope, rows_matrix(rows), gamma, &self.laid_out) != FITD_OK)
        return fitd_status_of(scope);
    for (size_t i = 0; i < rows->count; i++)
        self.nearest[i] = FITD_MAX_MAGNITUDE;
    size_t next = 0;
    do {
        self.landmark = memcpy(landmarks->points + landmarks->count++ * rows->columns, rows_input(rows, next),
                               rows->columns * sizeof(double));
        if (fitd_parallel(scope, self.blocks.count, 0, update_block, &self) != FITD_OK)
            return fitd_status_of(scope);
        next = self.farthest[0];
        for (size_t block = 1; block < self.blocks.count; block++)
            next = self.nearest[self.farthest[block]] > self.nearest[next] ? self.farthest[block] : next;
    } while (landmarks->count < FITD_RVM_MAX_LANDMARKS &&
             self.nearest[next] > (2 * landmarks->count < rows->count ? FINE : COARSE));
    /* Balls that only just hold the rows can miss the middle between two neighbours, by half a radius on a line and by
     * less with more columns. */
    landmarks->radius = sqrt(self.nearest[next]) * (1 + 0.5 / rows->columns);
    return FITD_OK;
}

fitd_status landmarks_find(fitd_run *run, const rvm_rows *rows, const double *gamma, fitd_rvm_landmarks *landmarks)
{
    size_t most = rows->count < FITD_RVM_MAX_LANDMARKS ? rows->count : FITD_RVM_MAX_LANDMARKS;
    *landmarks = (fitd_rvm_landmarks){.points = fitd_alloc(run, most, rows->columns * sizeof(double)),
                                      .target_sd = rows->target_sd};
    if (!landmarks->points)
        return fitd_status_of(run);
    fitd_run scope;
    fitd_scope_open(&scope, run);
    return fitd_scope_close(&scope, cover(&scope, rows, gamma, landmarks));
}

double landmarks_variance(const fitd_rvm_landmarks *landmarks, const double *distances)
{
    double nearest = INFINITY, inside = landmarks->radius * landmarks->radius;
    for (size_t i = 0; i < landmarks->count && nearest > inside; i++)
        nearest = distances[i] < nearest ? distances[i] : nearest;
    if (nearest <= inside)
        return 0;
    double beyond = sqrt(nearest) - landmarks->radius;
    return -landmarks->target_sd * landmarks->target_sd * expm1(-2 * beyond * beyond);
}
