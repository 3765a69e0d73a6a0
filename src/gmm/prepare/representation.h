/* How a fit sees a table: which columns are categories, which are logged, and what tails the rest have. */
#ifndef GMM_PREPARE_REPRESENTATION_H
#define GMM_PREPARE_REPRESENTATION_H

#include "gmm/em/source.h"

/* The choices that a table leaves open. Each is made for all the columns that it concerns. */
typedef enum open_choice {
    CHOICE_CATEGORIES = 1, /* numeric columns of a few values are categories */
    CHOICE_LOGS = 2,       /* amounts that span orders of magnitude are logged */

    CHOICE_POINT_MASSES = 4, /* heaped values have probabilities of their own */

    CHOICE_PROJECTION = 8, /* a wide table is seen along its principal axes */
    CHOICE_HEAVY_TAILS = 16,
} open_choice;

/* A table as it was given, and what is known of it. */
typedef struct described_table {
    weighted_table table;
    column_summary *summary;
    row_source source;
} described_table;

typedef struct representation {
    fitd_gmm form;           /* a model's columns, without its arrays */
    described_table encoded; /* the continuous columns, and then the categories */
    size_t *table_columns;   /* of each continuous one */
    double log_jacobian;     /* over all rows: what puts a log-likelihood back in the table's own units */
    double handicap;         /* what makes its log evidence comparable with that of the table's other representations */

    double point_mass_cells; /* in an average row */
    unsigned open;           /* the choices that matter for this table */
} representation;

fitd_status representation_describe(fitd_run *run, const weighted_table *table, described_table *result);

/* The table for one of the two representations that may exist at a time, whose `view` is 1 or 2. */
fitd_status representation_branch(fitd_run *run, const described_table *given, size_t view, described_table *result);

/* The table in the columns of `form`. */
fitd_status representation_encode(fitd_run *run, const weighted_table *from, const fitd_gmm *form, weighted_table *to,
                                  double *log_jacobian);

/* `choices` is a set of open_choice. The result belongs to `run`, and must not be moved. */
fitd_status representation_make(fitd_run *run, const described_table *given, const fitd_gmm_options *options,
                                unsigned choices, representation *self);

#endif
