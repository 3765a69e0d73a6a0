/* A table made ready for fitting: everything that all candidates and starts share. */
#ifndef GMM_PROBLEM_PROBLEM_H
#define GMM_PROBLEM_PROBLEM_H

#include "gmm/em/em.h"
#include "gmm/problem/aside.h"

typedef struct gmm_problem {
    const fitd_gmm_options *options;
    aside aside;
    bool has_collinear;  /* columns were set aside that only some structures can put back */
    column_facts *facts; /* this and all below are of the kept columns */
    size_t distinct;     /* rows, counted only as far as the options need */
    fitd_gmm overall;    /* the single Gaussian; diagonal if every wanted structure is, as are all starts */
    gmm_rows rows;
    gmm_rows sample;              /* on which starts are raced: `rows` itself unless the table is large */
    double sample_size;           /* the rows that it was to have, beside the farthest */
    em_rules rules, sample_rules; /* with the floor at the data's resolution */
} gmm_problem;

/* The problem must not be moved afterwards. */
fitd_status problem_make(fitd_run *run, const fitd_table *data, const fitd_gmm_options *options, gmm_problem *self);

/* A few rows for each column place groups that stand apart, but where they overlap such a sample fits its own noise. So
 * if a good fit has enough overlap and parameters, the search moves to a larger sample. */
bool problem_sample_is_short(const gmm_problem *self, const fitd_gmm_candidate *fit);
fitd_status problem_enlarge_sample(fitd_run *run, gmm_problem *self, const fitd_gmm_candidate *fit);

/* Why a candidate cannot be fitted, as a static sentence, or NULL. */
const char *problem_obstacle(const gmm_problem *self, fitd_gmm_structure structure, size_t components);

/* With too few rows for their covariances, all partitions fit equally well, and the likelihood cannot choose. */
bool problem_is_underdetermined(const gmm_problem *self, fitd_gmm_structure structure, size_t components);

/* Whether any wanted structure compares one column with another, so that their own units mean something. */
bool problem_depends_on_units(const gmm_problem *self);

/* Whether a structure was asked for, and differs on these columns from all others that are tried. */
bool problem_tries(const gmm_problem *self, fitd_gmm_structure structure);

/* A copy of the rules whose floor is `share` of the resolution's, and well under each column's own variance. */
fitd_status problem_lower_floor(fitd_run *run, const gmm_problem *self, double share, em_rules *rules);

/* Fills in a candidate's figures, for all columns, from a pass over the kept ones. */
void problem_score(const gmm_problem *self, row_totals totals, fitd_gmm_candidate *candidate);

static inline bool problem_is_sampled(const gmm_problem *self)
{
    return self->sample.cells != self->rows.cells;
}

/* The weight of an average row. A difference in log-likelihood on these rows matters in proportion to it. */
static inline double problem_unit(const gmm_rows *rows)
{
    return rows->total_weight / (double)rows->count;
}

#endif
