/* Covering the training rows with a few balls of one radius r, by always putting the next at the row farthest from all
 * so far (Gonzalez 1985). At a distance D from the nearest centre, in the kernel's units, a row's novelty is
 *
 *     1 − exp(−2 (D − r)²)    where D > r:
 *
 * the share of its variance that a Gaussian process with this kernel keeps, D − r away from its one observation. */
#include "rvm/basis/landmarks.h"

#include <string.h>

#include <gsl/gsl_statistics_double.h>

#include "rvm/tuning.h"

enum {
    BLOCK = 8192,
    MOST_BLOCKS = 64,
    CHUNK = 512,
    MOST_CELLS = 1 << 18, /* in an automatic model's landmarks, so that a wide table's model stays small */
};

/* Squared radii. Balls smaller than the first gain nothing. Once half the rows are centres, the radius is about the gap
 * between neighbours, in which new rows will fall too; then any under the second will do. */
static const double FINE = 0.01, COARSE = 1;

typedef struct covering {
    const rvm_rows *rows;
    radial_centres laid_out; /* every row */
    fitd_blocks blocks;
    size_t count, chosen[FITD_RVM_MAX_LANDMARKS];
    double gaps[FITD_RVM_MAX_LANDMARKS]; /* each landmark's squared distance from the nearest other row */
    double *nearest;                     /* each row's from the landmarks */
    uint8_t *owners;                     /* each row's nearest landmark */
    struct {
        size_t farthest;
        double gap;
    } found[MOST_BLOCKS];
} covering;

/* Takes the newest landmark into account. */
static fitd_status update_block(fitd_run *scope, void *context, size_t index, void *scratch)
{
    (void)scratch;
    covering *self = context;
    size_t begin = fitd_block_begin(self->blocks, index), end = fitd_block_end(self->blocks, index);
    size_t newest = self->count - 1, row = self->chosen[newest], farthest = begin;
    double distances[CHUNK], largest = -1, gap = FITD_MAX_MAGNITUDE;
    for (size_t first = begin; first < end && fitd_check(scope) == FITD_OK; first += CHUNK) {
        size_t count = end - first < CHUNK ? end - first : CHUNK;
        radial_centres chunk = self->laid_out;
        chunk.panels += first * chunk.columns;
        chunk.padded = radial_padded(count);
        radial_chosen()->distances(&chunk, rows_input(self->rows, row), 1, distances, CHUNK);
        for (size_t i = first; i < first + count; i++) {
            if (distances[i - first] < gap && i != row)
                gap = distances[i - first];
            if (distances[i - first] < self->nearest[i]) {
                self->nearest[i] = distances[i - first];
                self->owners[i] = (uint8_t)newest;
            }
            if (self->nearest[i] > largest) {
                largest = self->nearest[i];
                farthest = i;
            }
        }
    }
    self->found[index].farthest = farthest;
    self->found[index].gap = gap;
    return fitd_status_of(scope);
}

/* Sets `*squared_radius` to that of the balls. */
static fitd_status cover(fitd_run *scope, covering *self, size_t most, double *squared_radius)
{
    size_t next = 0, rows = self->rows->count;
    for (size_t i = 0; i < rows; i++)
        self->nearest[i] = FITD_MAX_MAGNITUDE;
    do {
        double *gap = &self->gaps[self->count];
        self->chosen[self->count++] = next;
        if (fitd_parallel(scope, self->blocks.count, 0, update_block, self) != FITD_OK)
            return fitd_status_of(scope);
        next = self->found[0].farthest;
        *gap = self->found[0].gap;
        for (size_t block = 1; block < self->blocks.count; block++) {
            size_t farthest = self->found[block].farthest;
            next = self->nearest[farthest] > self->nearest[next] ? farthest : next;
            *gap = fmin(*gap, self->found[block].gap);
        }
    } while (self->count < most && self->nearest[next] > (2 * self->count < rows ? FINE : COARSE));
    *squared_radius = self->nearest[next];
    return FITD_OK;
}

/* New rows lie as far from the training rows as those do from each other. The loneliest are all landmarks. */
static double usual_gap(covering *self)
{
    size_t lonelier = 1 + (size_t)(NOVEL_SHARE * self->rows->count);
    return lonelier < self->count ? gsl_stats_select(self->gaps, 1, self->count, self->count - 1 - lonelier) : 0;
}

static fitd_status write_landmarks(fitd_run *run, const fitd_table *data, const covering *self, bool automatic,
                                   fitd_rvm_landmarks *landmarks)
{
    const rvm_rows *rows = self->rows;
    landmarks->count = self->count;
    landmarks->points = fitd_alloc(run, self->count, data->columns * sizeof(double));
    landmarks->gamma = automatic ? fitd_copy(run, self->laid_out.gamma, data->columns, sizeof(double)) : NULL;
    landmarks->shares = automatic ? fitd_alloc_zero(run, self->count, sizeof(double)) : NULL;
    if (fitd_failed(run))
        return fitd_status_of(run);
    for (size_t l = 0; l < self->count; l++)
        memcpy(landmarks->points + l * data->columns, fitd_row(data, rows->source[self->chosen[l]]),
               data->columns * sizeof(double));
    double total = rows_total_weight(rows);
    for (size_t i = 0; landmarks->shares && i < rows->count; i++)
        landmarks->shares[self->owners[i]] += rows->weights[i] / total;
    return FITD_OK;
}

fitd_status landmarks_find(fitd_run *run, const fitd_table *data, const rvm_rows *rows, const double *gamma,
                           bool automatic, fitd_rvm_landmarks *landmarks)
{
    fitd_run scope;
    fitd_scope_open(&scope, run);
    covering self = {.rows = rows,
                     .blocks = fitd_cut(rows->count, BLOCK, MOST_BLOCKS),
                     .nearest = fitd_alloc(&scope, rows->count, sizeof(double)),
                     .owners = fitd_alloc_zero(&scope, rows->count, 1)};
    size_t most = automatic ? MOST_CELLS / data->columns : FITD_RVM_MAX_LANDMARKS;
    double squared = 0;
    if (fitd_failed(&scope) || basis_centres(&scope, rows_matrix(rows), gamma, &self.laid_out) != FITD_OK ||
        cover(&scope, &self, most < FITD_RVM_MAX_LANDMARKS ? most : FITD_RVM_MAX_LANDMARKS, &squared) != FITD_OK)
        return fitd_scope_close(&scope, fitd_status_of(&scope));
    /* Balls that only just hold the rows can miss the middle between two neighbours, by half a radius on a line and by
     * less with more columns. */
    landmarks->radius = fmax(sqrt(squared) * (1 + 0.5 / rows->columns), automatic ? sqrt(usual_gap(&self)) : 0);
    return fitd_scope_close(&scope, write_landmarks(run, data, &self, automatic, landmarks));
}

double landmarks_novelty(const fitd_rvm_landmarks *landmarks, const double *distances)
{
    double nearest = INFINITY, inside = landmarks->radius * landmarks->radius;
    for (size_t i = 0; i < landmarks->count && nearest > inside; i++)
        nearest = distances[i] < nearest ? distances[i] : nearest;
    if (nearest <= inside)
        return 0;
    double beyond = sqrt(nearest) - landmarks->radius;
    return -expm1(-2 * beyond * beyond);
}
