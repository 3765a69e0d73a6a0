/* A mixture in single precision, for rough passes, and their results in the table's own units. */
#ifndef GMM_EM_ROUGH_H
#define GMM_EM_ROUGH_H

#include "gmm/core/mixture.h"
#include "gmm/core/rows.h"
#include "simd/rough.h"

/* For each row, about how much the error of a rough log-likelihood varies between neighbouring mixtures. */
static const double ROUGH_ERROR = 2e-7;

typedef struct rough {
    rough_mixture mixture;
    double offset; /* the largest, which the others are relative to */
} rough;

/* Whether a rough pass can read these rows at all. */
bool rough_reads(const gmm_rows *rows);

fitd_status rough_make(fitd_run *run, const fitd_gmm *model, rough *self);

/* Returns false if a component is too thin, for its size or its distance from the others, for a float to resolve. */
bool rough_assign(rough *self, const mixture *source);

/* Turns the sums and totals of a rough pass into those of the rows as they are, about the source's means. */
void rough_restore(const rough *self, double total_weight, double *sums, row_totals *totals);

static inline size_t rough_bytes(const rough *self)
{
    return rough_work_bytes(self->mixture.components, self->mixture.columns, self->mixture.diagonal);
}

#endif
