/* A table made ready for fitting: everything that all candidates and starts share. */
#ifndef GMM_PREPARE_SETUP_H
#define GMM_PREPARE_SETUP_H

#include "gmm/em/em.h"
#include "gmm/prepare/dropped_columns.h"

typedef struct gmm_setup {
    const fitd_gmm_options *options;
    const representation *table;
    dropped dropped;
    bool has_collinear;      /* columns were dropped that only some structures can put back */
    double constant;         /* what logarithms and dropped columns add to every log-likelihood */
    column_summary *summary; /* this and all below are of the kept columns */
    size_t distinct;         /* rows, counted only as far as the options need */
    fitd_gmm overall;        /* one component; diagonal if every wanted structure is, as are all starts */
    row_source source;
    bool is_sampled;
    bool is_crowded; /* the table is large, and is to have many components */
    tiles sample;    /* on which starts are compared: all rows unless the table is large */

    row_source sample_source;
    tiles start_rows;             /* from which starts are made: the sample, clipped if the tails are heavy */
    fitd_gmm start_whole;         /* their one component */
    double sample_size;           /* the rows that it was to have, beside the farthest */
    em_rules rules, sample_rules; /* with the floor at the data's resolution */
} gmm_setup;

/* The setup must not be moved afterwards. */
fitd_status setup_make(fitd_run *run, const representation *table, const fitd_gmm_options *options, gmm_setup *self);

/* Makes a large table ready for many components. Its sample must be drawn again afterwards. */
fitd_status setup_crowd(fitd_run *run, gmm_setup *self);

static inline bool setup_is_automatic(const gmm_setup *self)
{
    return self->options->method == FITD_AUTOMATIC;
}

/* Whether the search works as for a large table: on a sample, or with many components. */
static inline bool setup_is_large(const gmm_setup *self)
{
    return self->is_sampled || self->is_crowded;
}

/* The place of a kept column in the table as it was given. */
static inline size_t setup_table_column(const gmm_setup *self, size_t column)
{
    return self->table->table_columns[self->dropped.kept[column]];
}

/* Whether any wanted structure compares one column with another, so that their own units mean something. */
bool setup_depends_on_units(const gmm_setup *self);

/* A copy of the rules whose floor is `share` of the resolution's, and well under each column's own variance. */
fitd_status setup_lower_floor(fitd_run *run, const gmm_setup *self, double share, em_rules *rules);

/* A fit of the kept columns, as a model of all. Its component k is the fit's component order[k], and it shares the
 * descriptions of its columns with the model `columns`. */
fitd_status setup_restore(fitd_run *run, const gmm_setup *self, const fitd_gmm *columns, const fitd_gmm *fit,
                          const size_t *order, fitd_gmm *whole);

#endif
