/* Sampling a large table without losing a small, distant group.
 *
 * A few random rows serve as landmarks. They fall in the large groups, so the rows farthest from all of them are the
 * tails and the small groups. Those are taken for certain. That is done twice, the second time with landmarks among the
 * first round's far rows too, so that one distant group cannot hide another. Every other row is drawn with a
 * probability in proportion to its weight, and each row's weight is divided by its probability. */
#include "data/subsample.h"

#include <math.h>
#include <string.h>

#include "base/random.h"

enum {
    ROUNDS = 2,
    LANDMARKS = 12,       /* in each round */
    FAR_FRACTION = 8,     /* of the sample's size, in each round */
    ROWS_PER_CLASS = 100, /* with a known label */
    TILES_PER_TASK = 64,
    MAX_TASKS = 64,
    LEVELS = 1 << 16,
};

static const uint64_t STREAM_KEY = UINT64_MAX; /* starts are keyed by their count of components */

typedef struct survey {
    const tiles *rows;
    fitd_blocks blocks;
    double *means, *scales; /* of the landmarks */
    uint16_t *levels;       /* each row's squared distance from the nearest one, on a logarithmic scale */
    bool *certain;
    size_t far_count, *far; /* the last round's far rows */
} survey;

static uint16_t level_of(double distance)
{
    float rounded = distance < 1e30 ? (float)distance : 1e30F;
    uint32_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    return (uint16_t)(bits >> 15); /* the exponent and eight bits more, without the sign */
}

static fitd_status measure_block(fitd_run *scope, void *context, size_t index, void *scratch)
{
    (void)scope, (void)scratch;
    const survey *self = context;
    diagonal_components landmarks = {.count = LANDMARKS, .means = self->means, .cholesky = self->scales};
    size_t end = fitd_block_end(self->blocks, index);
    for (size_t first = fitd_block_begin(self->blocks, index); first < end; first += TILE_ROWS) {
        tile rows = tiles_get(self->rows, first / TILE_ROWS);
        double nearest[TILE_ROWS];
        for (size_t row = 0; row < TILE_ROWS; row++)
            nearest[row] = INFINITY;
        mixture_kernels_chosen()->approach(rows, &landmarks, NULL, nearest, NULL);
        for (size_t row = 0; row < rows.rows; row++) {
            uint16_t level = level_of(nearest[row]), *lowest = &self->levels[first + row];
            *lowest = level < *lowest ? level : *lowest;
        }
    }
    return FITD_OK;
}

static void choose_landmarks(survey *self, const column_summary *summary, random_stream *stream)
{
    size_t d = self->rows->columns;
    for (size_t i = 0; i < LANDMARKS; i++) {
        size_t row = self->far_count && i % 2 ? self->far[random_below(stream, self->far_count)]
                                              : random_below(stream, self->rows->count);
        for (size_t j = 0; j < d; j++) {
            double x = tiles_row(self->rows, row)[j * TILE_ROWS];
            self->means[i * d + j] = isnan(x) ? summary[j].mean : x;
            self->scales[i * d + j] = 1 / sqrt(summary[j].variance);
        }
    }
}

/* Takes the `most` farthest rows that are not taken yet. Of rows that tie for the last places, the first are taken. */
static void take_farthest(survey *self, size_t most, uint32_t *histogram)
{
    memset(histogram, 0, LEVELS * sizeof *histogram);
    for (size_t row = 0; row < self->rows->count; row++)
        histogram[self->levels[row]] += !self->certain[row];
    size_t level = LEVELS - 1, above = 0;
    while (level > 0 && above + histogram[level] <= most)
        above += histogram[level--];
    size_t ties = level > 0 ? most - above : 0;
    self->far_count = 0;
    for (size_t row = 0; row < self->rows->count; row++) {
        if (self->levels[row] < level || self->certain[row] || (self->levels[row] == level && ties == 0))
            continue;
        ties -= self->levels[row] == level;
        self->certain[row] = true;
        self->far[self->far_count++] = row;
    }
}

static fitd_status find_far_rows(fitd_run *run, survey *self, const column_summary *summary, size_t most,
                                 random_stream *stream)
{
    const tiles *rows = self->rows;
    uint32_t *histogram = fitd_alloc(run, LEVELS, sizeof *histogram);
    self->blocks = fitd_cut(rows->count, TILES_PER_TASK * TILE_ROWS, MAX_TASKS + rows->count / (1 << 18));
    self->means = fitd_alloc(run, LANDMARKS * rows->columns, sizeof(double));
    self->scales = fitd_alloc(run, LANDMARKS * rows->columns, sizeof(double));
    self->levels = fitd_alloc(run, rows->count, sizeof *self->levels);
    self->certain = fitd_alloc_zero(run, rows->count, sizeof *self->certain);
    self->far = fitd_alloc(run, most, sizeof *self->far);
    if (fitd_failed(run))
        return fitd_status_of(run);
    memset(self->levels, 0xFF, rows->count * sizeof *self->levels);
    for (size_t round = 0; round < ROUNDS; round++) {
        choose_landmarks(self, summary, stream);
        if (fitd_parallel(run, self->blocks.count, 0, measure_block, self) != FITD_OK)
            return fitd_status_of(run);
        take_farthest(self, most, histogram);
    }
    return FITD_OK;
}

static fitd_status draw(fitd_run *run, fitd_run *owner, const tiles *rows, const subsample_plan *plan, tiles *sample)
{
    random_stream stream = random_open(plan->seed, STREAM_KEY, 0);
    tiles quantities = tiles_narrowed(rows, plan->columns);
    survey far = {.rows = &quantities};
    size_t size = plan->size, room = 2 * size + 2 * ROWS_PER_CLASS * plan->classes, count = 0;
    size_t *indexes = fitd_alloc(run, room, sizeof *indexes);
    double *weights = fitd_alloc(run, room, sizeof *weights);
    double *class_rows = fitd_alloc_zero(run, plan->classes, sizeof *class_rows);
    if (fitd_failed(run) || find_far_rows(run, &far, plan->summary, size / FAR_FRACTION, &stream) != FITD_OK)
        return fitd_status_of(run);
    for (size_t row = 0; rows->labels && row < rows->count; row++)
        if (rows->labels[row] >= 0)
            class_rows[rows->labels[row]]++;

    /* A row is drawn where the running sum of probabilities passes a mark. There is one mark, at a random place, in
     * each unit of the sum, so sorted rows are covered evenly and periodic rows are not sampled in step. */
    double rate = (double)size / rows->total_weight, sum = 0, mark = random_uniform(&stream), marks = 0;
    for (size_t row = 0; row < rows->count && count < room; row++) {
        double chance = rate * tiles_row_weight(rows, row);
        if (rows->labels && rows->labels[row] >= 0)
            chance = fmax(chance, ROWS_PER_CLASS / class_rows[rows->labels[row]]);
        double copies = far.certain[row] || chance >= 1;
        if (copies > 0) {
            chance = 1;
        } else {
            for (sum += chance; sum > mark; copies++)
                mark = ++marks + random_uniform(&stream);
        }
        if (copies > 0) {
            indexes[count] = row;
            weights[count++] = copies * tiles_row_weight(rows, row) / chance;
        }
    }
    return tiles_pick(owner, rows, indexes, count, weights, sample);
}

fitd_status subsample_draw(fitd_run *run, const tiles *rows, const subsample_plan *plan, tiles *sample)
{
    fitd_run scope;
    fitd_scope_open(&scope, run);
    return fitd_scope_close(&scope, draw(&scope, run, rows, plan, sample));
}
