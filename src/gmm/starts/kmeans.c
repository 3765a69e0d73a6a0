/* k-means with greedy k-means++ seeds (Arthur and Vassilvitskii 2007), over the known cells of weighted rows. */
#include "gmm/starts/kmeans.h"

#include <math.h>
#include <string.h>

#include "base/reduce.h"
#include "gmm/starts/ward.h"
#include "gmm/tuning.h"

enum {
    LLOYD_STEPS = 10,
    FARTHEST_STEPS = 2,
    SEEDS_PER_PART = 3, /* before merging */
    STEPS_BEFORE_MERGING = 2,
    COMPLETE_SEED_TRIES = 8,
    ROWS_PER_PART = 60,       /* from which many parts are found. EM then moves them on all rows */
    TERMS_PER_TASK = 1 << 20, /* of squared distances: about 100 µs */
    MAX_TASKS = 64,
};
static const double LLOYD_SETTLED = 0.01; /* a fall in cost, relative to it, that EM can as well make itself */

typedef struct kmeans {
    const tiles *view;
    size_t parts, padded;
    random_stream *stream;
    double *centres, *known, *sums;      /* parts × columns */
    double *distances, *trial, *nearest; /* for each row */
} kmeans;

typedef struct approaching {
    const tiles *view;
    diagonal_components points;
    double *distances, *nearest;
    fitd_blocks blocks; /* of tiles */
} approaching;

static fitd_status approach_block(fitd_run *run, void *context, size_t block, void *unused, double *cost)
{
    (void)unused;
    const approaching *self = context;
    const mixture_kernels *kernels = mixture_kernels_chosen();
    size_t end = fitd_block_end(self->blocks, block);
    for (size_t t = fitd_block_begin(self->blocks, block);
         t < end && (self->points.count == 1 || fitd_check(run) == FITD_OK); t++)
        *cost +=
            kernels->approach(tiles_get(self->view, t), &self->points, tiles_weights_of(self->view, t),
                              self->distances + t * TILE_ROWS, self->nearest ? self->nearest + t * TILE_ROWS : NULL);
    return fitd_status_of(run);
}

/* Brings `distances` down to those from some centres, and returns the cost: their weighted sum. */
static double approach(fitd_run *run, const kmeans *self, const double *centres, size_t count, double *distances,
                       double *nearest)
{
    size_t least = TERMS_PER_TASK / (TILE_ROWS * count * (self->view->columns + 1)) + 1;
    approaching work = {self->view,
                        {.count = count, .means = centres},
                        distances,
                        nearest,
                        fitd_cut(tiles_count(self->view), least, MAX_TASKS)};
    double cost = 0;
    if (work.blocks.count == 1)
        approach_block(run, &work, 0, NULL, &cost);
    else
        reduce(run, &(reduction){work.blocks.count, 1, 0, approach_block, .context = &work}, &cost);
    return cost;
}

static void forget_distances(const kmeans *self)
{
    memset(self->nearest, 0, self->padded * sizeof *self->nearest);
    for (double *part = self->distances; part < self->distances + self->padded; part += TILE_ROWS)
        for (size_t row = 0; row < TILE_ROWS; row++)
            part[row] = INFINITY;
}

/* Draws a row with a chance in proportion to its weight times its value, given the sum of those products. */
static size_t draw_row(const kmeans *self, const double *values, double total)
{
    if (!values && !self->view->weights)
        return random_below(self->stream, self->view->count);
    double left = random_uniform(self->stream) * total;
    size_t row = 0;
    while (row + 1 < self->view->count && (left -= tiles_row_weight(self->view, row) * (values ? values[row] : 1)) >= 0)
        row++;
    return row;
}

/* Returns false if the row lacks a cell, for which a cell of some other row then stands in. */
static bool copy_centre(const kmeans *self, size_t row, double *centre)
{
    bool complete = true;
    for (size_t j = 0; j < self->view->columns; j++) {
        centre[j] = tiles_row(self->view, row)[j * TILE_ROWS];
        complete &= !isnan(centre[j]);
        for (size_t other = row + 1; isnan(centre[j]) && other < row + self->view->count; other++)
            centre[j] = tiles_row(self->view, other % self->view->count)[j * TILE_ROWS];
        centre[j] = isnan(centre[j]) ? 0 : centre[j];
    }
    return complete;
}

static void draw_centre(const kmeans *self, const double *values, double total, double *centre)
{
    for (int tries = 0; tries < COMPLETE_SEED_TRIES; tries++)
        if (copy_centre(self, draw_row(self, values, total), centre))
            return;
}

/* Of a few rows drawn by their squared distance from the centres so far, takes the one that lowers the cost most. */
static void seed_spread(fitd_run *run, const kmeans *self, double cost, double *centre)
{
    size_t d = self->view->columns, trials = 2 + (size_t)log((double)self->parts);
    double *candidate = self->sums, lowest = INFINITY;
    for (size_t trial = 0; trial < trials; trial++) {
        draw_centre(self, self->distances, cost, candidate);
        memcpy(self->trial, self->distances, self->padded * sizeof(double));
        double lowered = approach(run, self, candidate, 1, self->trial, NULL);
        if (trial == 0 || lowered < lowest) {
            lowest = lowered;
            memcpy(centre, candidate, d * sizeof *centre);
        }
    }
}

static void seed_farthest(const kmeans *self, double *centre)
{
    size_t farthest = 0;
    for (size_t row = 1; row < self->view->count; row++)
        farthest = self->distances[row] > self->distances[farthest] ? row : farthest;
    copy_centre(self, farthest, centre);
}

static void seed(fitd_run *run, const kmeans *self, size_t classes, kmeans_seeding seeding)
{
    size_t d = self->view->columns;
    double cost = 0;
    forget_distances(self);
    for (size_t k = 0; k < self->parts && fitd_check(run) == FITD_OK; k++) {
        double *centre = self->centres + k * d;
        if (k == 0 && seeding == SEED_FARTHEST)
            memset(centre, 0, d * sizeof *centre);
        else if (k == 0 || k < classes || seeding == SEED_ANY)
            draw_centre(self, NULL, self->view->total_weight, centre);
        else if (seeding == SEED_SPREAD)
            seed_spread(run, self, cost, centre);
        else if (seeding == SEED_MERGED)
            draw_centre(self, self->distances, cost, centre);
        else
            seed_farthest(self, centre);
        if (k + 1 == classes)
            tiles_part_means(self->view, self->view->labels, classes, self->centres, self->known, self->sums);
        if (k + 1 >= classes && k + 1 < self->parts && seeding != SEED_ANY)
            cost = k + 1 == classes ? approach(run, self, self->centres, classes, self->distances, NULL)
                                    : approach(run, self, centre, 1, self->distances, NULL);
    }
}

/* Lloyd's steps from the centres, until they gain little. */
static void settle(fitd_run *run, const kmeans *self, size_t classes, size_t steps, int32_t *labels)
{
    const tiles *view = self->view;
    double before = INFINITY;
    for (size_t step = 0; !fitd_failed(run); step++) {
        forget_distances(self);
        double cost = approach(run, self, self->centres, self->parts, self->distances, self->nearest);
        for (size_t row = 0; row < view->count; row++)
            labels[row] = (int32_t)self->nearest[row];
        for (size_t row = 0; classes && row < view->count; row++)
            labels[row] = view->labels[row] >= 0 ? view->labels[row] : labels[row];
        if (step == steps || !(before - cost > LLOYD_SETTLED / (double)self->parts * cost))
            break;
        before = cost;
        tiles_part_means(view, labels, self->parts, self->centres, self->known, self->sums);
    }
}

/* In many columns, seeds often miss one group and fall twice in another. Spare ones miss none, and merging undoes the
 * doubles. */
static void merge_seeds(fitd_run *run, kmeans *self, size_t parts, int32_t *labels)
{
    settle(run, self, 0, STEPS_BEFORE_MERGING, labels);
    if (fitd_failed(run))
        return;
    tiles_part_means(self->view, labels, self->parts, self->centres, self->known, self->sums);
    double *weights = memset(self->sums, 0, self->parts * sizeof *weights);
    for (size_t row = 0; row < self->view->count; row++)
        weights[labels[row]] += tiles_row_weight(self->view, row);
    ward_merge(run, self->centres, weights, self->parts, self->view->columns, parts);
    self->parts = parts;
}

static void look_at(kmeans *self, const tiles *view)
{
    self->view = view;
    self->padded = tiles_count(view) * TILE_ROWS;
}

/* One row at random from each of `count` equal stretches. */
static fitd_status thin_out(fitd_run *run, const kmeans *self, size_t count, tiles *fewer)
{
    size_t *chosen = fitd_alloc(run, count, sizeof *chosen), rows = self->view->count;
    if (!chosen)
        return fitd_status_of(run);
    for (size_t i = 0; i < count; i++)
        chosen[i] = (i * rows + random_below(self->stream, rows)) / count;
    tiles_pick(run, self->view, chosen, count, NULL, fewer);
    fitd_free(chosen);
    return fitd_status_of(run);
}

fitd_status kmeans_partition(fitd_run *run, const tiles *view, size_t parts, size_t classes, kmeans_seeding seeding,
                             random_stream *stream, int32_t *labels)
{
    kmeans self = {.parts = parts, .stream = stream};
    look_at(&self, view);
    if (seeding == SEED_MERGED && (classes > 0 || parts <= 2 || SEEDS_PER_PART * parts > view->count))
        seeding = SEED_SPREAD;
    if (seeding == SEED_MERGED)
        self.parts *= SEEDS_PER_PART;
    size_t cells = self.parts * view->columns;
    self.distances = fitd_alloc(run, 3 * self.padded + 3 * cells, sizeof(double));
    if (!self.distances)
        return fitd_status_of(run);
    self.trial = self.distances + self.padded;
    self.nearest = self.trial + self.padded;
    self.centres = self.nearest + self.padded;
    self.known = self.centres + cells;
    self.sums = self.known + cells;
    tiles fewer = {0};
    if (parts > MANY_COMPONENTS && classes == 0 && view->count > 2 * ROWS_PER_PART * parts) {
        if (thin_out(run, &self, ROWS_PER_PART * parts, &fewer) != FITD_OK)
            return fitd_status_of(run);
        look_at(&self, &fewer);
    }
    seed(run, &self, classes, seeding);
    if (seeding == SEED_MERGED)
        merge_seeds(run, &self, parts, labels);
    settle(run, &self, classes,
           seeding == SEED_ANY        ? 0
           : seeding == SEED_FARTHEST ? FARTHEST_STEPS
                                      : LLOYD_STEPS,
           labels);
    if (self.view != view) {
        look_at(&self, view);
        settle(run, &self, classes, 0, labels);
        tiles_free(&fewer);
    }
    fitd_free(self.distances);
    return fitd_status_of(run);
}
