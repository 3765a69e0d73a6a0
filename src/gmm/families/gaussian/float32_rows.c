/* Adding rows to the sums of a float32 pass.
 *
 * Among hundreds of components, a run of neighbouring rows has a share in only a few. A pass over those alone gives a lower
 * bound on the likelihood, which EM still raises (truncated variational EM: Forster and Lücke 2018). */
#include <string.h>

#include "base/linalg.h"
#include "gmm/families/gaussian/float32.h"

/* One thread's space. */
typedef struct float32_space {
    void *work;
    float32_mixture listed; /* the components of one shortlist */
    double *sums;           /* theirs; NULL without shortlists */
} float32_space;

static float32_space carve_space(const float32 *self, scratch *block)
{
    const float32_mixture *own = &self->mixture;
    float32_space space = {scratch_take(block, float32_work_bytes(own->components, own->columns, own->diagonal), 1),
                           *own, NULL};
    if (self->shortlists) {
        float32_carve(&space.listed, block);
        space.sums = scratch_doubles(block, own->components * sums_size(own->columns, own->diagonal));
    }
    return space;
}

size_t float32_bytes(const float32 *self)
{
    scratch measure = {0};
    carve_space(self, &measure);
    return measure.used;
}

static void add_tile(const float32_mixture *own, const tiles *rows, size_t first, size_t count, double *sums,
                     row_totals *totals, void *work)
{
    simd_level level = simd_chosen();
    SIMD_PICK(float32_kernels, level)
        ->add_rows(own, tiles_row(rows, first), tiles_weights_of(rows, first / TILE_ROWS), count, sums, totals, work);
}

static void take_listed(const float32_mixture *all, const bool *shortlist, float32_mixture *listed)
{
    size_t d = all->columns, size = all->diagonal ? d : d * d, at = 0;
    for (size_t k = 0; k < all->components; k++) {
        if (!shortlist[k])
            continue;
        listed->offsets[at] = all->offsets[k];
        memcpy(listed->means + at * d, all->means + k * d, d * sizeof(float));
        memcpy(listed->cholesky + at++ * size, all->cholesky + k * size, size * sizeof(float));
    }
    listed->components = at;
}

static void add_listed(const float32 *self, const tiles *rows, size_t first, size_t count, float32_space *space,
                       double *sums, row_totals *totals)
{
    const float32_mixture *all = &self->mixture;
    size_t size = sums_size(all->columns, all->diagonal);
    bool *shortlist = self->shortlists + first / FLOAT32_ROWS * all->components;
    if (self->has_shortlists)
        take_listed(all, shortlist, &space->listed);
    const float32_mixture *taken = self->has_shortlists ? &space->listed : all;
    double *own = memset(space->sums, 0, taken->components * size * sizeof *own);
    add_tile(taken, rows, first, count, own, totals, space->work);
    for (size_t k = 0; k < all->components; k++) {
        if (self->has_shortlists && !shortlist[k])
            continue;
        if (!self->has_shortlists)
            shortlist[k] = own[0] != 0;
        if (own[0] != 0)
            linalg_add_scaled(size, 1, own, sums + k * size);
        own += size;
    }
}

void float32_add_rows(fitd_run *run, const float32 *self, const tiles *rows, size_t begin, size_t end, void *block,
                      double *sums, row_totals *totals)
{
    float32_space space = carve_space(self, &(scratch){.block = block});
    for (size_t first = begin; first < end && fitd_check(run) == FITD_OK; first += FLOAT32_ROWS) {
        size_t count = end - first < FLOAT32_ROWS ? end - first : FLOAT32_ROWS;
        if (space.sums)
            add_listed(self, rows, first, count, &space, sums, totals);
        else
            add_tile(&self->mixture, rows, first, count, sums, totals, space.work);
    }
}
