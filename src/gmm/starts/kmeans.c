/* k-means with greedy k-means++ seeds (Arthur and Vassilvitskii 2007), over the known cells of weighted rows. */
#include "gmm/starts/kmeans.h"

#include <math.h>
#include <string.h>

#include "gmm/starts/ward.h"

enum {
    LLOYD_STEPS = 10,
    FARTHEST_STEPS = 2,
    SEEDS_PER_PART = 3, /* before merging */
    STEPS_BEFORE_MERGING = 2,
    COMPLETE_SEED_TRIES = 8,
};
static const double LLOYD_SETTLED = 0.01; /* a fall in cost, relative to it, that EM can as well make itself */

typedef struct kmeans {
    const tiles *view;
    size_t parts, padded;
    random_stream *stream;
    double *centres, *known, *sums;      /* parts × columns */
    double *distances, *trial, *nearest; /* for each row */
} kmeans;

/* Brings `distances` down to those from some centres, and returns the cost: their weighted sum. */
static double approach(fitd_run *run, const kmeans *self, const double *centres, size_t count, double *distances,
                       double *nearest)
{
    const mixture_kernels *kernels = mixture_kernels_chosen();
    diagonal_components points = {.count = count, .means = centres};
    double cost = 0;
    for (size_t t = 0; t < tiles_count(self->view) && (count == 1 || fitd_check(run) == FITD_OK); t++)
        cost += kernels->approach(tiles_get(self->view, t), &points, tiles_weights_of(self->view, t),
                                  distances + t * TILE_ROWS, nearest ? nearest + t * TILE_ROWS : NULL);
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

fitd_status kmeans_partition(fitd_run *run, const tiles *view, size_t parts, size_t classes, kmeans_seeding seeding,
                             random_stream *stream, int32_t *labels)
{
    kmeans self = {.view = view, .parts = parts, .padded = tiles_count(view) * TILE_ROWS, .stream = stream};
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
    seed(run, &self, classes, seeding);
    if (seeding == SEED_MERGED)
        merge_seeds(run, &self, parts, labels);
    settle(run, &self, classes,
           seeding == SEED_ANY        ? 0
           : seeding == SEED_FARTHEST ? FARTHEST_STEPS
                                      : LLOYD_STEPS,
           labels);
    fitd_free(self.distances);
    return fitd_status_of(run);
}
