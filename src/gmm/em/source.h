/* The row source: the only way in which a fit reads its table.
 *
 * It describes the columns, draws a sample, and reduces a mixture to sums. Each answer is small beside the table, and
 * the same whether the rows lie in one place or many. Searches work on the sample's tiles. */
#ifndef GMM_EM_SOURCE_H
#define GMM_EM_SOURCE_H

#include "data/subsample.h"
#include "gmm/em/pass.h"

typedef struct row_source {
    size_t count;    /* of the rows that have weight. This and the next two are set by source_load */
    size_t complete; /* rows without a missing cell */
    double total_weight;

    /* For source.c, and for the two sides of a table in parts: split.c and part.c. */
    weighted_table table;
    bool has_missing;
    bool allows_float32;
    tiles rows; /* for a table in parts, only `columns` is set */
} row_source;

/* Opens a source on a table, and fills in one summary for each column. */
fitd_status source_describe(fitd_run *run, const weighted_table *table, column_summary *summary, row_source *self);

/* A source on a table that has been described already. */
row_source source_of_table(const weighted_table *table, bool has_missing);

/* Makes these columns, and no longer any earlier choice, the ones that the functions below see. */
fitd_status source_load(fitd_run *run, row_source *self, const size_t *columns, size_t count);

/* Replaces each known cell of a loaded column with the variance within its interval, and each missing one with 0. */
void source_take_widths(fitd_run *run, row_source *self, size_t column, const value_facts *facts);

/* Puts neighbouring rows together, as measured in the first `columns`, if float32 passes can use that. Says whether it did. */
bool source_sort(fitd_run *run, row_source *self, const column_summary *summary, size_t columns);

/* A source of rows that are in tiles already, such as a sample. */
row_source source_of_tiles(const tiles *rows);

/* Counts distinct rows that have a known cell, and stops at `enough`. */
fitd_status source_count_distinct(fitd_run *run, const row_source *self, size_t enough, size_t *distinct);

/* Σ weight × (column − level − Σ slopes (x − mean))², over the table's first `count` columns. Sets `*lacks_inputs` if
 * some row has the column but not all that it is held against. */
double source_residual_squares(fitd_run *run, const row_source *self, size_t column, double level, const double *slopes,
                               size_t count, const column_summary *summary, bool *lacks_inputs);

/* A weighted sample that belongs to `run`. Without a plan it is all rows, which still belong to the source if they lie
 * here. */
fitd_status source_sample(fitd_run *run, const row_source *self, const subsample_plan *plan, tiles *sample);

fitd_status source_reduce(fitd_run *run, const row_source *self, const pass_request *request, statistics *result);

/* The same over the complete rows, without their labels. */
fitd_status source_reduce_complete(fitd_run *run, const row_source *self, const pass_request *request,
                                   statistics *result);

bool source_allows_float32(const row_source *self);

/* Whether its rows lie in parts elsewhere, so that they cannot all be brought here. */
static inline bool source_is_split(const row_source *self)
{
    return self->table.parts != NULL;
}

static inline bool source_has_missing(const row_source *self)
{
    return self->complete < self->count;
}

/* The weight of an average row. A difference in log-likelihood on these rows matters in proportion to it. */
static inline double source_unit(const row_source *self)
{
    return self->total_weight / (double)self->count;
}

#endif
