/* One pass over the rows, and the moments that follow from it.
 *
 * With N = Σ r, s = Σ r (x − c) and S = Σ r (x − c)(x − c)ᵀ about a centre c,
 *
 *     mean = c + s / N,    covariance = S / N − (s / N)(s / N)ᵀ.
 *
 * Sums about the old mean rather than 0 keep the variance of values such as timestamps. Each block of rows has its own
 * sums, and they are merged in order, so the result does not depend on which thread took which block. */
#include "gmm/em/pass.h"

#include <math.h>
#include <string.h>

/* No sum can tell a responsibility under 2⁻⁶⁰ from 0, and wide tables skip the rows that have none. */
enum { NEGLIGIBLE_BITS = 60 };

static const double BLOCK_CYCLES = 150e3; /* enough to be worth another core's while */
enum {
    MAX_BLOCKS = 96,
    MIN_BLOCKS = 4,             /* allowed whatever their sums take */
    BLOCK_SUMS_BYTES = 8 << 20, /* what all blocks' sums should stay under */
    BLOCK_MIN_TILES = 8,        /* so that clearing and merging a block's sums is a small part of its work */
};

double pass_cost(size_t rows, size_t columns, size_t components, bool diagonal)
{
    double d = (double)columns;
    return (double)rows * (double)components * (5 + (diagonal ? d / 2 : d * (d + 4) / 8));
}

fitd_status statistics_make(fitd_run *run, const fitd_gmm *model, statistics *self)
{
    self->size = model->components * sums_size(model->columns, fitd_gmm_axis_aligned(model->structure));
    self->sums = fitd_alloc(run, self->size, sizeof(double));
    return fitd_status_of(run);
}

void statistics_assign(statistics *target, const statistics *source)
{
    target->totals = source->totals;
    target->error = source->error;
    memcpy(target->sums, source->sums, source->size * sizeof(double));
}

double statistics_moments(const statistics *self, const double *centres, fitd_gmm *moments)
{
    bool diagonal = fitd_gmm_axis_aligned(moments->structure);
    size_t d = moments->columns, width = sums_width(d), stride = sums_size(d, diagonal);
    double total = 0, smallest = 1;
    for (size_t k = 0; k < moments->components; k++)
        total += self->sums[k * stride];
    for (size_t k = 0; k < moments->components; k++) {
        const double *sums = self->sums + k * stride, *first = sums + SUMS_FIRST, *second = first + width;
        double reciprocal = 1 / sums[0], *spread = model_spread(moments, k);
        moments->weights[k] = sums[0] / total;
        smallest = moments->weights[k] >= smallest ? smallest : moments->weights[k];
        for (size_t i = 0; i < d; i++) {
            double shift = first[i] / sums[0];
            model_mean(moments, k)[i] = centres[k * d + i] + shift;
            if (diagonal)
                spread[i] = (second[i] - shift * first[i]) * reciprocal;
            for (size_t j = 0; !diagonal && j <= i; j++)
                spread[i * d + j] = spread[j * d + i] = (second[i * width + j] - shift * first[j]) * reciprocal;
        }
    }
    return smallest;
}

typedef struct pass {
    const gmm_rows *rows;
    const mixture *mixture;
    const double *centres;
    const rough *rough; /* NULL for an exact pass */
    fitd_blocks blocks;
    statistics *parts;
} pass;

static size_t rows_in_a_step(const pass *self)
{
    return self->rough ? ROUGH_ROWS : TILE_ROWS;
}

static void add_tile(fitd_run *run, const pass *self, size_t first, void *scratch, statistics *part)
{
    expect_space space = expect_space_in(self->mixture, scratch);
    tile rows = rows_tile(self->rows, first / TILE_ROWS);
    expect_terms(run, &space, self->mixture, rows, self->rows->labels ? self->rows->labels + first : NULL);
    if (fitd_failed(run))
        return;
    space.kernels->normalise(space.terms, rows.rows, self->mixture->model.components,
                             rows_tile_weights(self->rows, first / TILE_ROWS), NEGLIGIBLE_BITS, NULL, &part->totals);
    expect_sums(run, &space, self->mixture, rows, self->centres, part->sums);
}

static void add_tiles_roughly(const pass *self, size_t first, size_t end, void *scratch, statistics *part)
{
    simd_level level = simd_chosen();
    SIMD_PICK(rough_kernels, level)
        ->add_rows(&self->rough->mixture, rows_at(self->rows, first), rows_tile_weights(self->rows, first / TILE_ROWS),
                   end - first < ROUGH_ROWS ? end - first : ROUGH_ROWS, part->sums, &part->totals, scratch);
}

static fitd_status pass_block(fitd_run *run, void *context, size_t index, void *scratch)
{
    const pass *self = context;
    statistics part = {.sums = self->parts[index].sums, .size = self->parts[index].size};
    memset(part.sums, 0, part.size * sizeof(double));
    size_t end = fitd_block_end(self->blocks, index), step = rows_in_a_step(self);
    for (size_t first = fitd_block_begin(self->blocks, index); first < end && fitd_check(run) == FITD_OK;
         first += step) {
        if (self->rough)
            add_tiles_roughly(self, first, end, scratch, &part);
        else
            add_tile(run, self, first, scratch, &part);
    }
    self->parts[index] = part;
    return fitd_status_of(run);
}

static fitd_blocks cut_for(const gmm_rows *rows, const fitd_gmm *model, size_t sums, size_t step)
{
    double tile_cycles =
        pass_cost(TILE_ROWS, model->columns, model->components, fitd_gmm_axis_aligned(model->structure));
    size_t tiles = (size_t)fmax(ceil(BLOCK_CYCLES / tile_cycles), BLOCK_MIN_TILES);
    size_t most = BLOCK_SUMS_BYTES / (sums * sizeof(double));
    most = most < MIN_BLOCKS ? MIN_BLOCKS : most > MAX_BLOCKS ? MAX_BLOCKS : most;
    return fitd_cut(rows->count, tiles * step, most);
}

static fitd_status pass_in_parallel(fitd_run *run, pass *self, statistics *result)
{
    statistics parts[MAX_BLOCKS] = {*result};
    double *sums = fitd_alloc(run, (self->blocks.count - 1) * result->size, sizeof *sums);
    if (!sums)
        return fitd_status_of(run);
    for (size_t i = 1; i < self->blocks.count; i++)
        parts[i] = (statistics){.sums = sums + (i - 1) * result->size, .size = result->size};
    self->parts = parts;
    size_t bytes = self->rough ? rough_bytes(self->rough) : expect_bytes(self->mixture);
    if (fitd_parallel(run, self->blocks.count, bytes, pass_block, self) == FITD_OK) {
        *result = parts[0];
        for (size_t i = 1; i < self->blocks.count; i++) {
            result->totals.log_likelihood += parts[i].totals.log_likelihood;
            result->totals.ambiguity += parts[i].totals.ambiguity;
            for (size_t j = 0; j < result->size; j++)
                result->sums[j] += parts[i].sums[j];
        }
    }
    self->parts = NULL;
    fitd_free(sums);
    return fitd_status_of(run);
}

static fitd_status make_pass(fitd_run *run, pass *self, void *block, statistics *result)
{
    self->blocks = cut_for(self->rows, &self->mixture->model, result->size, rows_in_a_step(self));
    self->parts = result;
    return self->blocks.count == 1 ? pass_block(run, self, 0, block) : pass_in_parallel(run, self, result);
}

fitd_status pass_over(fitd_run *run, const gmm_rows *rows, const mixture *self, const double *centres, void *block,
                      statistics *result)
{
    return make_pass(run, &(pass){.rows = rows, .mixture = self, .centres = centres}, block, result);
}

bool pass_roughly(fitd_run *run, const gmm_rows *rows, const mixture *self, rough *shortened, void *block,
                  statistics *result)
{
    pass work = {.rows = rows, .mixture = self, .rough = shortened};
    if (!rough_assign(shortened, self) || make_pass(run, &work, block, result) != FITD_OK)
        return false;
    rough_restore(shortened, rows->total_weight, result->sums, &result->totals);
    result->error = ROUGH_ERROR * rows->total_weight;
    return isfinite(result->totals.log_likelihood);
}
