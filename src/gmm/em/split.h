/* The row source's functions for a table that lies in parts. Each asks all parts, and merges their answers in order.
 * gmm/part.c answers.
 *
 * A fit sees its table in several ways, two at a time. A part holds each in a numbered view, with its encoded rows and
 * its tiles. View 0 is the table as it was given. */
#ifndef GMM_EM_SPLIT_H
#define GMM_EM_SPLIT_H

#include "base/packet.h"
#include "fitd/gmm_parts.h"
#include "gmm/em/source.h"

enum { SPLIT_VIEWS = 3 };

/* A question is its kind, a view, and then the items before the arrow. "Rows" are the items of split_rows, in order. */
typedef enum split_question {
    SPLIT_RESET,    /* → nothing. The view is the given table again */
    SPLIT_ENCODE,   /* a form → the log Jacobian */
    SPLIT_DESCRIBE, /* → the columns' ranges and moments */
    SPLIT_FETCH,    /* indexes in the whole table → rows */
    SPLIT_TALLY,    /* a column and its summary → values, and their rows */
    SPLIT_LOAD,     /* columns → split_sizes */
    SPLIT_WIDTHS,   /* a column and its lattice → nothing */
    SPLIT_DISTINCT, /* how many are enough → rows */
    SPLIT_RESIDUAL, /* a column, its level, slopes and summaries → squares, and whether inputs are lacking */
    SPLIT_SAMPLE,   /* a plan or NULL, summaries, and the whole table's weight → rows */
    SPLIT_REDUCE,   /* split_pass, parameters, factors, and other centres or NULL → statistics and sums */
    SPLIT_QUESTIONS
} split_question;

typedef struct split_sizes {
    size_t count, complete;
    double total_weight;
    bool allows_float32;
} split_sizes;

typedef struct split_pass {
    fitd_gmm model; /* for its sizes; its pointers mean nothing to a part */
    bool for_missing, in_float32, complete_rows, for_entropy;
} split_pass;

typedef struct split_rows {
    size_t count;
    double *cells, *weights; /* row after row. This and all below may be NULL */
    int32_t *labels;
    size_t *places; /* where they stand among all parts' rows, if not one part after another */
} split_rows;

/* Makes a view hold the given table, and frees what it held. */
fitd_status split_reset(fitd_run *run, const weighted_table *table);

/* Makes a view hold the given table in the columns of `form`. */
fitd_status split_encode(fitd_run *run, const weighted_table *table, const fitd_gmm *form, double *log_jacobian);

/* Brings these rows here, in this order. */
fitd_status split_fetch(fitd_run *run, const weighted_table *table, const size_t *rows, size_t count,
                        weighted_table *result);

/* As their namesakes in source.h. */
fitd_status split_describe(fitd_run *run, const weighted_table *table, column_summary *summary);
fitd_status split_load(fitd_run *run, const weighted_table *table, const size_t *columns, size_t count,
                       split_sizes *sizes);
void split_take_widths(fitd_run *run, const row_source *self, size_t column, const value_facts *facts);
fitd_status split_count_distinct(fitd_run *run, const row_source *self, size_t enough, size_t *distinct);
double split_residual_squares(fitd_run *run, const row_source *self, size_t column, double level, const double *slopes,
                              size_t count, const column_summary *summary, bool *lacks_inputs);
fitd_status split_sample(fitd_run *run, const row_source *self, const subsample_plan *plan, tiles *sample);
fitd_status split_reduce(fitd_run *run, const row_source *self, const pass_request *request, bool complete_rows,
                         statistics *result);

#endif
