/* One pass over the rows, in blocks whose sums are merged in order. */
#include "gmm/em/pass.h"

#include <math.h>
#include <string.h>

#include "base/reduce.h"

/* No sum can tell a responsibility under 2⁻⁶⁰ from 0, and wide tables skip the rows that have none. */
enum { NEGLIGIBLE_BITS = 60 };

static const double BLOCK_CYCLES = 150e3; /* enough to be worth another core's while */
enum {
    MAX_BLOCKS = 96,
    MIN_BLOCKS = 4,             /* allowed whatever their sums take */
    BLOCK_SUMS_BYTES = 8 << 20, /* what all blocks' sums should stay under */
    BLOCK_MIN_TILES = 8,        /* so that clearing and merging a block's sums is a small part of its work */
};

/* While blocks are merged, the totals follow the sums. */
enum { TOTALS_SIZE = sizeof(row_totals) / sizeof(double) };

fitd_status statistics_make(fitd_run *run, const fitd_gmm *model, statistics *self)
{
    self->size = mixture_sums_size(model);
    self->sums = fitd_alloc(run, self->size + TOTALS_SIZE, sizeof(double));
    return fitd_status_of(run);
}

void statistics_assign(statistics *target, const statistics *source)
{
    target->totals = source->totals;
    target->error = source->error;
    memcpy(target->sums, source->sums, source->size * sizeof(double));
}

size_t pass_space_bytes(const mixture *self, const float32 *shortened)
{
    size_t bytes = mixture_space_bytes(self);
    return shortened && float32_bytes(shortened) > bytes ? float32_bytes(shortened) : bytes;
}

typedef struct pass {
    const tiles *rows;
    pass_request request;
    size_t size; /* of the sums */
    fitd_blocks blocks;
} pass;

/* log r is a row's log joint density less its log density, which saves a logarithm for each component. */
static double entropy_of_tile(const tile_space *space, size_t rows, size_t components, const double *weights,
                              double *responsibilities)
{
    double log_density[TILE_ROWS], entropy[TILE_ROWS] = {0}, sum = 0;
    memcpy(responsibilities, space->log_joint, components * TILE_ROWS * sizeof(double));
    space->kernels->normalise(responsibilities, rows, components, weights, NEGLIGIBLE_BITS, log_density,
                              &(row_totals){0});
    for (size_t at = 0; at < components * TILE_ROWS; at += TILE_ROWS) {
        for (size_t row = 0; row < rows; row++) {
            double surprise = log_density[row] - space->log_joint[at + row]; /* infinite where a label rules it out */
            entropy[row] += responsibilities[at + row] * (surprise < NEGLIGIBLE_BITS ? surprise : 0);
        }
    }
    for (size_t row = 0; row < rows; row++)
        sum += entropy[row];
    return sum;
}

static void add_exactly(fitd_run *run, const pass *self, size_t begin, size_t end, void *block, double *sums,
                        row_totals *totals)
{
    const mixture *own = self->request.mixture;
    tile_space space = mixture_space_in(own, block);
    double *spare =
        self->request.for_entropy ? fitd_alloc(run, own->model.components, TILE_ROWS * sizeof *spare) : NULL;
    for (size_t first = begin; first < end && fitd_check(run) == FITD_OK; first += TILE_ROWS) {
        tile rows = tiles_get(self->rows, first / TILE_ROWS);
        mixture_log_joint(run, own, rows, self->rows->labels ? self->rows->labels + first : NULL, &space);
        if (fitd_failed(run))
            break;
        const double *weights = tiles_weights_of(self->rows, first / TILE_ROWS);
        if (spare) {
            totals->entropy += entropy_of_tile(&space, rows.rows, own->model.components, weights, spare);
            continue;
        }
        space.kernels->normalise(space.log_joint, rows.rows, own->model.components, weights, NEGLIGIBLE_BITS, NULL,
                                 totals);
        mixture_add_sums(run, own, rows, self->request.centres, &space, sums);
    }
    fitd_free(spare);
}

static fitd_status add_block(fitd_run *run, void *context, size_t index, void *block, double *sums)
{
    const pass *self = context;
    size_t begin = fitd_block_begin(self->blocks, index), end = fitd_block_end(self->blocks, index);
    row_totals totals = {0};
    if (self->request.float32)
        float32_add_rows(run, self->request.float32, self->rows, begin, end, block, sums, &totals);
    else
        add_exactly(run, self, begin, end, block, sums, &totals);
    memcpy(sums + self->size, &totals, sizeof totals);
    return fitd_status_of(run);
}

static fitd_blocks cut_rows(const pass *self)
{
    double tile_cycles = mixture_pass_cost(&self->request.mixture->model, TILE_ROWS);
    size_t least = (size_t)fmax(ceil(BLOCK_CYCLES / tile_cycles), BLOCK_MIN_TILES);
    size_t most = BLOCK_SUMS_BYTES / (self->size * sizeof(double));
    most = most < MIN_BLOCKS ? MIN_BLOCKS : most > MAX_BLOCKS ? MAX_BLOCKS : most;
    return fitd_cut(self->rows->count, least * (self->request.float32 ? FLOAT32_ROWS : TILE_ROWS), most);
}

/* Says whether the likelihood is finite. */
static bool make_pass(fitd_run *run, pass *self, statistics *result)
{
    self->blocks = cut_rows(self);
    size_t size = self->size + TOTALS_SIZE;
    if (self->blocks.count == 1) {
        add_block(run, self, 0, self->request.space, memset(result->sums, 0, size * sizeof(double)));
    } else {
        size_t bytes = pass_space_bytes(self->request.mixture, self->request.float32);
        reduce(run, &(reduction){self->blocks.count, size, bytes, add_block, .context = self}, result->sums);
    }
    memcpy(&result->totals, result->sums + self->size, sizeof result->totals);
    return !fitd_failed(run) && isfinite(result->totals.log_likelihood);
}

fitd_status pass_over(fitd_run *run, const tiles *rows, const pass_request *request, statistics *result)
{
    pass self = {.rows = rows, .request = *request, .size = result->size};
    bool in_floats =
        request->float32 && float32_assign(request->float32, request->mixture) && make_pass(run, &self, result);
    if (request->float32)
        request->float32->has_shortlists = in_floats;
    if (in_floats) {
        float32_restore(request->float32, rows->total_weight, result->sums, &result->totals);
        result->error = FLOAT32_ERROR * rows->total_weight;
        return FITD_OK;
    }
    self.request.float32 = NULL;
    result->error = 0;
    make_pass(run, &self, result);
    return fitd_status_of(run);
}
