/* Sums over blocks, merged in order. */
#include "base/reduce.h"

#include <string.h>

typedef struct reducing {
    const reduction *plan;
    double *total, *parts;
    size_t first_part; /* 1 if block 0 is summed straight into the total */
} reducing;

static double *sums_of(const reducing *self, size_t block)
{
    return block < self->first_part ? self->total : self->parts + (block - self->first_part) * self->plan->size;
}

static fitd_status sum_block(fitd_run *scope, void *context, size_t block, void *scratch)
{
    const reducing *self = context;
    double *sums = memset(sums_of(self, block), 0, self->plan->size * sizeof *sums);
    return self->plan->add_block(scope, self->plan->context, block, scratch, sums);
}

static void add(size_t size, const double *restrict part, double *restrict total)
{
    for (size_t i = 0; i < size; i++)
        total[i] += part[i];
}

fitd_status reduce(fitd_run *run, const reduction *self, double *total)
{
    reducing work = {.plan = self, .total = total, .first_part = !self->onto};
    work.parts = fitd_alloc(run, self->blocks - work.first_part, self->size * sizeof(double));
    if (work.parts && fitd_parallel(run, self->blocks, self->scratch_bytes, sum_block, &work) == FITD_OK)
        for (size_t block = work.first_part; block < self->blocks; block++)
            (self->merge ? self->merge : add)(self->size, sums_of(&work, block), total);
    fitd_free(work.parts);
    return fitd_status_of(run);
}
